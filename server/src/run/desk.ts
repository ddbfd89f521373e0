import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import type { Size } from './backlog.ts';
import keeperScript from './keeper.sh?raw';

/** Node's own raw mode would go on turning a line feed into two characters, which breaks full-screen programs. */
const MAKE_RAW = 'stty -g && tty && stty raw -echo -iexten';

/** The user's own terminal. */
export class Desk {
  /** As `stty -g` gave them before the terminal was taken. */
  modes = '';
  tty: string | undefined;

  #keeper: ChildProcess | undefined;
  #undo = '';

  /** A terminal that knows no size, such as a serial line, counts as 80x24. */
  get size(): Size {
    // Unlike `columns`, this is right after a resize that came while the process was stopped.
    (process.stdout as { _refreshSize?(): void })._refreshSize?.();
    return { cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  /** Lets every byte through untouched. In the background this waits for `fg`. Gives whether it worked. */
  take(): boolean {
    const { status, stdout } = spawnSync('/bin/sh', ['-c', MAKE_RAW], {
      stdio: ['inherit', 'pipe', 'ignore'],
      encoding: 'utf8',
    });
    if (status === 0) [this.modes = '', this.tty] = stdout.split('\n');
    return status === 0;
  }

  /** From here on the terminal is put back even if this process is killed. */
  keep(): void {
    this.#keeper = spawn('/bin/sh', ['-c', keeperScript, 'beckon', this.modes], {
      stdio: ['pipe', 'inherit', 'ignore'],
      detached: true,
    });
    this.#keeper.on('error', () => {}).stdin?.on('error', () => {});
    this.#keeper.stdin?.write(`${this.#undo}\n`);
  }

  /** `undo` takes back the modes that the program has set. */
  noteUndo(undo: string): void {
    if (undo === this.#undo) return;
    this.#undo = undo;
    this.#keeper?.stdin?.write(`${undo}\n`);
  }

  giveBack(): void {
    if (!this.#keeper) return;
    spawnSync('stty', [this.modes], { stdio: ['inherit', 'ignore', 'ignore'] });
    this.#keeper.kill('SIGKILL');
    this.#keeper = undefined;
  }
}
