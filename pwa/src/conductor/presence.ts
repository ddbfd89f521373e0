import type { Pane } from '@beckon/shared/protocol/pane';
import { live } from '../data/index.ts';

/** All that the chat bar knows of the conductor, at no request. */
export function conductorPane(): Pane | undefined {
  return [...live.panes.values()].find(({ role }) => role === 'conductor');
}
