import type { RelayParts } from '../cli/relay-parts.ts';
import type { Core } from '../core.ts';
import type { Room, RoomEvent } from './api.ts';

/** Keeps each workspace's tmux server a source of the core. */
export class RoomSources {
  readonly #core: Core;
  readonly #warn: RelayParts['warn'];
  readonly #unsubscribe: () => void;

  constructor({ core, warn }: Pick<RelayParts, 'core' | 'warn'>, agentsChanged: () => void) {
    this.#core = core;
    this.#warn = warn;
    this.#unsubscribe = () => void agentsChanged;
  }

  async follow({ change, room }: RoomEvent): Promise<void> {
    void [change, room, this.#warn];
  }

  agentsIn({ source }: Room): string[] {
    return this.#core.panes
      .list()
      .filter((pane) => pane.source === source)
      .map(({ uid }) => uid);
  }

  stop(): void {
    this.#unsubscribe();
  }
}
