import type { Conversation } from '@beckon/shared/protocol/conversation';
import type { Pane } from '@beckon/shared/protocol/pane';

export const TAB_LABELS = { conversation: 'Conversation', log: 'Log', screen: 'Screen' } as const;
export type Tab = keyof typeof TAB_LABELS;

export function tabsOf({ agent }: Pane): Tab[] {
  return agent ? ['conversation', 'log', 'screen'] : ['log', 'screen'];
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
