import type { MessageOptions } from '@beckon/shared/outbox/compose';
import type { Pane } from '@beckon/shared/protocol/pane';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { relay, replies } from '../data/index.ts';
import { attempt } from '../toasts.ts';
import { confirmed } from './bk-dialog.ts';

export type SendOptions = Omit<MessageOptions, 'shell'> & {
  readonly stopFirst?: boolean;
};

export async function sendMessage(
  pane: Pane,
  text: string,
  { stopFirst, ...options }: SendOptions,
): Promise<void> {
  const shell = text.trimStart().startsWith('!');
  const warning = {
    title: `Run this in a shell on ${labelOf(pane)}?`,
    body: 'The agent runs a message that starts with “!” as a command, without asking.',
    code: text,
    action: 'Run it',
  };
  if (shell && !(await confirmed(warning))) return;
  const send = (to: Pane) => replies.message(to, text, { ...options, ...(shell && { shell }) });
  if (!stopFirst) {
    await send(pane);
    return;
  }
  // Unless the agent is seen to stop, the text stays a draft. Stopping may give the turn another id.
  const ending = await replies.interrupt(pane);
  if (ending?.fate.state === 'confirmed')
    await attempt('Stopped, but not sent', relay.pane(pane.uid).then(send));
}
