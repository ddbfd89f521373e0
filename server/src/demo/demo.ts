import type { Core } from '../core.ts';
import type { Stage } from './stage.ts';

const SOURCE = 'demo';

/** The switch that turns the demo on and off. Either is safe to repeat, and from two devices at once. */
export class Demo {
  readonly #core: Core;
  readonly #env: NodeJS.ProcessEnv;
  #stage: Stage | undefined;
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(core: Core, env: NodeJS.ProcessEnv) {
    this.#core = core;
    this.#env = env;
  }

  start(): Promise<void> {
    return this.#inTurn(async () => {
      const source = this.#core.sources.list().find(({ name }) => name === SOURCE);
      if (source?.state === 'watching') return;
      await this.#takeDown();
      const { setStage } = await import('./stage.ts');
      this.#stage = await setStage(this.#env);
      await this.#core.sources.add({ name: SOURCE, socket: this.#stage.socket });
    });
  }

  stop(): Promise<void> {
    return this.#inTurn(() => this.#takeDown());
  }

  async #takeDown(): Promise<void> {
    const stage = this.#stage;
    this.#stage = undefined;
    try {
      // Also without a stage: a relay that was killed has left its demo's panes in the database.
      await this.#core.sources.remove(SOURCE);
    } finally {
      await stage?.remove();
    }
  }

  #inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.#lastChange.then(change);
    this.#lastChange = done.catch(() => {});
    return done;
  }
}
