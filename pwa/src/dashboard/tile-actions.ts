import type { Pane } from '@beckon/shared/protocol/pane';
import { isAgentAtHand, stateOf } from '@beckon/shared/ui/pane-words';
import { access, relay } from '../data/index.ts';
import { attempt } from '../toasts.ts';

// What a tile's buttons and the keys both do.

export function toggleMute(pane: Pane): void {
  void attempt('Not changed', relay.updatePane(pane.uid, { muted: !pane.muted }));
}

export function canMarkSeen(pane: Pane): boolean {
  return !access.readOnly && ['done', 'error'].includes(stateOf(pane));
}

export function markSeen(pane: Pane): void {
  if (canMarkSeen(pane)) void attempt('Not marked as seen', relay.markSeen(pane.uid));
}

export function takesMessages(pane: Pane): boolean {
  return isAgentAtHand(pane) && !access.noFreeInput;
}
