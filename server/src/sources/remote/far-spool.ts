import { randomBytes } from 'node:crypto';
import type { PaneSpool, WriterState } from '../tmux/host.ts';
import { writerCommand } from '../tmux/spool.ts';
import { complaintIn } from './child.ts';
import type { Connection } from './connection.ts';
import { WRITER } from './scripts.ts';

/** The pane's key without its `%`, and a random part. Only such a name goes into a script. */
export const SPOOL_NAME = /^(\d{1,12}-\d{1,12}-)(\d{1,12})\.[\da-f]{16}$/;

/** A pane's spool on the far side, as it was last heard of. */
export class FarSpool implements PaneSpool {
  readonly paneKey: string;
  hasBeenSeenRunning = false;
  /** Its folder has been made. */
  exists = true;
  /** Called when it has output that was not read. */
  onOutput: (() => void) | undefined;

  readonly #connection: Connection;
  readonly #letGo: () => void;
  #state: WriterState = 'starting';

  constructor(
    readonly name: string,
    connection: Connection,
    letGo: () => void,
  ) {
    this.paneKey = name.replace(SPOOL_NAME, '$1%$2');
    this.#connection = connection;
    this.#letGo = letGo;
  }

  static nameFor(paneKey: string): string {
    return `${paneKey.replace('%', '')}.${randomBytes(8).toString('hex')}`;
  }

  get pipeCommand(): string {
    return writerCommand(WRITER, `${this.#connection.root}/${this.name}`);
  }

  get hasWriterEnded(): boolean {
    return this.#state === 'closed' || this.#state === 'died';
  }

  async make(): Promise<void> {
    this.exists = false;
    const { output, exitCode } = await this.#connection.slow.run(`mkdir ${this.name} 2>&1`);
    if (exitCode !== 0) throw new Error(`a spool could not be made there: ${complaintIn(output.toString())}`);
    this.exists = true;
  }

  writerState(): WriterState {
    return this.#state;
  }

  /** Two links bring news of it, in any order, so it never goes back. */
  heard(state: string | undefined): void {
    if (this.hasWriterEnded) return;
    if (state === 'running' || state === 'closed' || state === 'died') this.#state = state;
    this.hasBeenSeenRunning ||= state === 'running';
  }

  async refresh(): Promise<void> {
    const { output } = await this.#connection.slow.run(`writer_state ${this.name}; printf %s $state`);
    this.heard(output.toString());
  }

  /** It stays on the far side, where the next survey finds it as a leftover. */
  leave(): void {
    this.onOutput = undefined;
    this.#letGo();
  }

  remove(): void {
    this.leave();
    // A writer that is at work may make a file meanwhile. What is left is found again.
    this.#connection.slow.run(`rm -rf ${this.name}`).catch(() => {});
  }
}
