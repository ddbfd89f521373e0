import { messageOf } from '@beckon/shared/client/errors';
import { conductorDrafts } from '../chat/task-drafts.ts';
import { live } from '../data/index.ts';
import { joined } from '../tasks/data/drafts.ts';
import { toasts } from '../toasts.ts';
import { conductorPane } from './presence.ts';

/** Without a link nobody knows, so the message is queued. */
export function whyNotSend(): string | undefined {
  if (conductorPane() || live.isDown) return undefined;
  return 'The conductor is not running. Start it in the Conductor view. Your text is kept.';
}

/** Throws if the outbox has not taken it. */
export async function sendToConductor(text: string, route?: true): Promise<void> {
  const { taskOutbox } = await import('../tasks/data/index.ts');
  await taskOutbox.tellConductor({ text, route });
}

/** For text that leaves its field at once. Until the outbox has it, it is the conductor's draft. */
export async function handOver(text: string): Promise<void> {
  const before = conductorDrafts.text('');
  const both = joined(before, text) ?? text;
  conductorDrafts.write('', both);
  try {
    await sendToConductor(text);
    if (conductorDrafts.text('') === both) conductorDrafts.write('', before);
  } catch (error) {
    const detail = `${messageOf(error)} Your text is in the Conductor view.`;
    toasts.show({ label: 'Not sent', detail, tone: 'bad' });
  }
}
