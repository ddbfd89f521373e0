import type { Recording } from '../source.ts';
import { closePipe } from '../tmux/pipe.ts';
import type { Tmux } from '../tmux/tmux.ts';
import type { Connection } from './connection.ts';
import { FarPipe } from './far-pipe.ts';
import { FarSpool, SPOOL_NAME } from './far-spool.ts';

/** More are seen once these are gone. */
const MAX_SURVEYED = 1000;

/** The spools of one remote source. Any that no pane holds is a leftover: of an earlier run, or of a dropped link. */
export class FarSpools {
  readonly #connection: Connection;
  readonly #held = new Map<string, FarSpool>();
  #leftovers: FarSpool[] = [];

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  rang(name: string): void {
    this.#held.get(name)?.onOutput?.();
  }

  /** Rings that were on their way when a link dropped are lost. */
  ringAll(): void {
    for (const spool of this.#held.values()) spool.onOutput?.();
  }

  async survey(): Promise<void> {
    const unseen = new Set([...this.#held.values()].filter((spool) => spool.exists));
    const { output, exitCode } = await this.#connection.slow.run('survey');
    if (exitCode !== 0) {
      const reason = "Beckon's folder there was deleted";
      this.#connection.drop(reason);
      throw new Error(reason);
    }
    this.#leftovers = [];
    const lines = output.toString().split('\n', MAX_SURVEYED + 1);
    for (const [name = '', state, armed] of lines.map((line) => line.split(' ', 3))) {
      if (!SPOOL_NAME.test(name)) continue;
      const spool = this.#held.get(name) ?? this.#spool(name);
      if (!this.#held.has(name)) this.#leftovers.push(spool);
      unseen.delete(spool);
      spool.heard(state);
      // For a prefix that does not pass on standard error, this is the only ring.
      if (armed !== '1') spool.onOutput?.();
    }
    if (lines.length <= MAX_SURVEYED) for (const spool of unseen) spool.heard('died');
  }

  async create(paneKey: string): Promise<FarSpool> {
    const spool = this.#spool(FarSpool.nameFor(paneKey));
    this.#held.set(spool.name, spool);
    await spool.make().catch((error: unknown) => {
      spool.leave();
      throw error;
    });
    return spool;
  }

  claim(paneKey: string): FarSpool[] {
    const claimed = this.#leftovers.filter((spool) => spool.paneKey === paneKey);
    this.#leftovers = this.#leftovers.filter((spool) => spool.paneKey !== paneKey);
    for (const spool of claimed) this.#held.set(spool.name, spool);
    return claimed;
  }

  /** Closes their pipes, stores what they still hold and removes them. Gives the number that were open. */
  async closeLeftovers(tmux: Tmux, recordingOf: (paneKey: string) => Recording | undefined): Promise<number> {
    let closed = 0;
    for (const spool of this.#leftovers.splice(0)) {
      await spool.refresh();
      if (spool.writerState() === 'running' && (await closePipe(tmux, spool))) closed++;
      const recording = recordingOf(spool.paneKey);
      const pipe = recording && FarPipe.resume(spool, this.#connection, recording);
      if (pipe) await pipe.finish();
      else spool.remove();
    }
    return closed;
  }

  #spool(name: string): FarSpool {
    return new FarSpool(name, this.#connection, () => this.#held.delete(name));
  }
}
