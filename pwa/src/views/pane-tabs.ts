import type { Conversation } from '@beckon/shared/protocol/conversation';
import type { Pane } from '@beckon/shared/protocol/pane';

export const TAB_LABELS = {
  conversation: 'Conversation',
  log: 'Log',
  screen: 'Screen',
  changes: 'Changes',
} as const;
export type Tab = keyof typeof TAB_LABELS;

/** The relay does not take a reporter's word for its folder, and runs no git on another machine's. */
export function hasChanges({ branch, source, remote }: Pane): boolean {
  return branch !== null && source !== 'gateway' && !remote;
}

export function tabsOf(pane: Pane): Tab[] {
  const output: Tab[] = pane.agent ? ['conversation', 'log', 'screen'] : ['log', 'screen'];
  return hasChanges(pane) ? [...output, 'changes'] : output;
}

/** The address decides. Without its word an agent opens on its conversation, so that waits for `state`. */
export function tabOf(
  pane: Pane,
  params: URLSearchParams,
  state: Conversation['state'] | undefined,
): Tab | undefined {
  const named = tabsOf(pane).find((tab) => tab === params.get('tab'));
  if (named) return named;
  if (!pane.agent || params.has('line') || params.has('behind')) return 'log';
  if (state === undefined) return undefined;
  return state === 'found' ? 'conversation' : 'log';
}
