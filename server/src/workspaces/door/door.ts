import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Machine, OutOfReach } from '../../machines/machine.ts';
import { RelayError } from '../../relay-error.ts';
import { type LinkOptions, serveDoor } from './link.ts';
import { PROGRAM } from './wire.ts';

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
const OPENING_MS = 60_000;

const INSTALL = 'command -v node >/dev/null || exit 1; chmod 700 "$0" && ln -sf "$0" "$1"; exit 0';

interface DoorParts extends Pick<LinkOptions, 'app' | 'sshAgent' | 'env'> {
  readonly machine: Machine;
  readonly warn: (message: string) => void;
}

/** Keeps `beckon` in a running workspace, and its way to the relay open. */
export class Door {
  readonly #parts: DoorParts;
  readonly #closing = new AbortController();
  readonly #kept: Promise<void>;
  /** Of the present try: nothing once it is open, or why it failed. */
  #outcome: Promise<Error | undefined> = Promise.resolve(undefined);

  constructor(parts: DoorParts) {
    this.#parts = parts;
    this.#kept = this.#keep();
  }

  async opened(): Promise<void> {
    const { workspace } = this.#parts.machine;
    const tooLate = new OutOfReach(`The workspace ${workspace} does not answer.`);
    const fault = await Promise.race([this.#outcome, sleep(OPENING_MS, tooLate, { ref: false })]);
    if (fault) throw fault;
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#kept;
  }

  async #keep(): Promise<void> {
    const { signal } = this.#closing;
    let told: string | undefined;
    for (let pause = FIRST_PAUSE_MS; !signal.aborted; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      const startedAt = performance.now();
      let settle: (fault?: Error) => void = () => {};
      this.#outcome = new Promise((resolve) => {
        settle = resolve;
      });
      const fault = await this.#serve(() => settle()).catch((error: Error) => error);
      settle(fault);
      this.#outcome = Promise.resolve(fault);
      if (performance.now() - startedAt > LONGEST_PAUSE_MS) pause = FIRST_PAUSE_MS;
      // A container that restarts closes it too, and that is no news.
      if (pause === LONGEST_PAUSE_MS && told !== fault.message) {
        told = fault.message;
        this.#parts.warn(told);
      }
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  }

  /** Gives why it ended. */
  async #serve(ready: () => void): Promise<Error> {
    const { machine } = this.#parts;
    const { workspace, stateFolder } = machine;
    const program = join(stateFolder, PROGRAM);
    await machine.files.write(program, await readFile(join(import.meta.dirname, 'inside.js'), 'utf8'));
    const { exitCode } = await machine.run(['sh', '-c', INSTALL, program, join(dirname(program), 'beckon')]);
    if (exitCode !== 0) {
      const advice =
        "Beckon needs it there for ask_human and the API proxy. Add it to the template's Dockerfile.";
      return new RelayError('cannot_launch', `The workspace ${workspace} has no node. ${advice}`);
    }
    const { signal } = this.#closing;
    const command = machine.reach(['node', program, 'door', stateFolder]);
    const lastWords = signal.aborted
      ? 'it is closed'
      : await serveDoor(command, { ...this.#parts, signal, ready });
    return new OutOfReach(`The workspace ${workspace} has no way to the relay: ${lastWords}`);
  }
}
