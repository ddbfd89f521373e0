import type { Pane } from '@beckon/shared/protocol/pane';
import type { PaneHandle } from './pane-handle.ts';
import { until, type World } from './world.ts';

/** The pane that asks this, once one does. */
export async function asking(world: World, prompt: string, timeoutMs?: number): Promise<PaneHandle> {
  const find = async () =>
    (await world.api('GET', '/panes')).body.find((pane: Pane) => pane.prompt === prompt);
  return world.pane((await until(`a pane to ask "${prompt}"`, find, timeoutMs)).uid);
}
