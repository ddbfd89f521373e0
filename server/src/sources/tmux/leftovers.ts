import type { Recording } from '../source.ts';
import { closePipe, Pipe } from './pipe.ts';
import { Spool, type SpoolOwner } from './spool.ts';
import { Tmux } from './tmux.ts';

/** The spools of earlier runs, until their panes are watched again or turn out to be gone. */
export class Leftovers {
  readonly #env: NodeJS.ProcessEnv;
  #spools: Spool[];

  constructor(root: string, env: NodeJS.ProcessEnv) {
    this.#env = env;
    this.#spools = Spool.findAll(root);
  }

  claim(instance: string): Spool[] {
    return this.#take((owner) => owner.instance === instance);
  }

  /** Closes the pipes, stores what they still hold and removes the spools. Gives the number that were open. */
  async close(
    chosen: (owner: SpoolOwner) => boolean,
    recordingOf: (instance: string) => Recording | undefined,
  ): Promise<number> {
    let closed = 0;
    for (const spool of this.#take(chosen)) {
      if (spool.writerState() === 'running') {
        const tmux = new Tmux(spool.owner.socket, this.#env);
        if (await closePipe(tmux, spool).finally(() => tmux.close())) closed++;
      }
      const recording = recordingOf(spool.owner.instance);
      await (recording && Pipe.resume(spool, recording))?.finish();
      spool.remove();
    }
    return closed;
  }

  #take(chosen: (owner: SpoolOwner) => boolean): Spool[] {
    const taken = this.#spools.filter((spool) => chosen(spool.owner));
    this.#spools = this.#spools.filter((spool) => !taken.includes(spool));
    return taken;
  }
}
