import type { Pane } from '@beckon/shared/protocol/pane';
import type { Core } from '../core.ts';
import { sourceOf } from './places.ts';

/** Knows the open panes of the workspaces in which an agent runs. */
export class Agents {
  /** The source of each, by `uid`. */
  readonly #sources = new Map<string, string>();
  readonly #changed: () => void;
  readonly stop: () => void;

  constructor(core: Core, changed: () => void) {
    this.#changed = changed;
    this.stop = core.subscribe((event) => {
      if (event.event === 'pane_update') this.#note(event);
      if (event.event === 'pane_removed' && this.#sources.delete(event.uid)) changed();
    });
    for (const pane of core.panes.list()) this.#note(pane);
  }

  in(workspace: string): string[] {
    return [...this.#sources].filter(([, source]) => source === sourceOf(workspace)).map(([uid]) => uid);
  }

  #note({ uid, source, agent, status }: Pane): void {
    const counts = source.startsWith(sourceOf('')) && agent !== null && status !== 'exited';
    if (counts === this.#sources.has(uid)) return;
    if (counts) this.#sources.set(uid, source);
    else this.#sources.delete(uid);
    this.#changed();
  }
}
