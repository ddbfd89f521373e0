import type { PendingCall } from '../core.ts';
import { conversationsOf } from './conversations.ts';
import type { PaneReader } from './locate/locator.ts';

/**
 * The tool calls of a pane's current turn that have no result yet, oldest first, redacted as the screen is.
 * A diff has its signs and no line numbers. There are none when the transcript is not known for certain, or
 * when one of them is too long to be held whole. An agent may draw its dialog a moment before it writes.
 */
export async function pendingCalls(core: PaneReader, id: string): Promise<PendingCall[]> {
  const held = (await conversationsOf(core).history(id))?.all() ?? [];
  const turn = held.slice(held.findLastIndex(({ entry }) => entry.kind === 'user') + 1);
  const pending = turn.filter(({ entry }) => entry.tool?.state === 'pending');
  if (pending.some(({ entry }) => entry.clipped)) return [];
  return pending.map(({ entry: { text, tool } }) => ({ name: tool?.name ?? '', text, notes: tool?.notes }));
}
