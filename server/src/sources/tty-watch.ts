import type { TtyState } from '../detect/reading.ts';
import { LOCAL_PROC, type Proc, probeForeground, scriptOf } from './foreground.ts';
import type { TextShell } from './shell.ts';
import type { Glance } from './source.ts';
import { shellWord } from './tmux/quote.ts';

export interface Tty {
  readonly tty: string;
  /** The process that it was opened for. */
  readonly pid: number;
  /** The name of the program in its foreground. */
  readonly command: string;
}

/** A waiting program wakes for a moment now and then. One that is found busy for this long is at work. */
const BUSY_FOR_MS = 60;

/** What a pane's foreground program does with its terminal. */
export class TtyWatch {
  readonly #proc: Proc;
  #last: Glance | undefined;
  /** What the script was read under. A job may become another program. */
  #command: string | undefined;
  #busySince: number | undefined;

  constructor(proc = LOCAL_PROC) {
    this.#proc = proc;
  }

  /** The terminal's modes are those last read, as long as the program does what it did then. */
  glance(row: Tty): Glance {
    const foreground = probeForeground(row.pid, row.tty, this.#proc);
    const job = `${row.pid} ${foreground.group || row.command}`;
    const last = this.#last?.job === job ? this.#last.tty : undefined;

    const now = performance.now();
    this.#busySince = foreground.input === 'busy' ? (this.#busySince ?? now) : undefined;
    const mayStillWait = now - (this.#busySince ?? now) < BUSY_FOR_MS && last?.input !== 'read';
    const whileBusy = (mayStillWait && last?.input) || 'none';
    const input = foreground.input === 'busy' ? whileBusy : foreground.input;

    const isSameProgram = last !== undefined && this.#command === row.command;
    const script = isSameProgram ? this.#last?.script : scriptOf(foreground.group, this.#proc);
    this.#command = row.command;
    this.#last = {
      job,
      pid: foreground.group || undefined,
      script,
      tty: last?.input === input ? last : { input },
    };
    return this.#last;
  }

  async inspect(shell: TextShell, row: Tty): Promise<Glance & { canKillLine: boolean }> {
    return this.withModes(row, await readModes(shell, row.tty));
  }

  /** `modes` is what `readModes` has just given. */
  withModes(row: Tty, modes: string | undefined): Glance & { canKillLine: boolean } {
    this.#command = undefined;
    const { tty, ...program } = this.glance(row);
    this.#last = { ...program, tty: { input: tty.input, ...parseModes(modes) } };
    return {
      ...this.#last,
      canKillLine: this.#last.tty.canonical === true && /\bkill = \^U/.test(modes ?? ''),
    };
  }
}

/** From stty's input, since the flag that names a terminal differs by system. */
export async function readModes(shell: TextShell, tty: string): Promise<string | undefined> {
  const { output, exitCode } = await shell.run(`(exec stty -a <${shellWord(tty)})`);
  return exitCode === 0 ? output : undefined;
}

/** Reads the output of `stty -a`. */
function parseModes(modes: string | undefined): Omit<TtyState, 'input'> {
  if (modes === undefined) return {};
  const words = modes.split(/\s+/);
  return { canonical: words.includes('icanon'), echo: words.includes('echo') };
}
