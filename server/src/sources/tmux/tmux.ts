import { randomUUID } from 'node:crypto';
import { Shell, type TextShell } from '../shell.ts';
import { shellWord } from './quote.ts';

const NO_SERVER =
  /^(no server running|error connecting to .*\((No such file or directory|Connection refused)\))/m;
const NO_PANE = /^(can't find pane|no current target|target pane has exited)/m;
const COMMAND_NOT_FOUND = 127;

/** Stands between the outputs of the commands in one list. No pane can know it. */
export const DIVIDER = randomUUID();

export type Command = readonly string[];

export class TmuxError extends Error {
  constructor(
    message: string,
    readonly kind: 'no_server' | 'no_pane' | 'other',
  ) {
    super(message);
  }
}

/** Runs short-lived commands on one tmux server. It never attaches, and never starts a server. */
export class Tmux {
  /** How far the server's clock is ahead of this machine's. */
  clockAheadMs = 0;
  readonly shell: TextShell;
  readonly #program: string;

  constructor(
    readonly socket: string | undefined,
    env: NodeJS.ProcessEnv,
    elsewhere?: TextShell,
  ) {
    // The messages that tell the failures apart must be the English ones.
    this.shell = elsewhere ?? new Shell({ ...env, LANGUAGE: 'C', LC_MESSAGES: 'C' });
    // Without -u, a missing locale turns tabs and all that is not ASCII into underscores.
    this.#program = socket === undefined ? 'tmux -u' : `tmux -u -S ${shellWord(socket)}`;
  }

  /**
   * tmux runs the commands in one go, with no output of any pane read between them.
   * `input` reaches it through a pipe, so that it shows in no process list.
   */
  async run(
    commands: readonly Command[],
    input?: string,
    options?: { perishable: boolean },
  ): Promise<string> {
    const words = commands.map((command) => command.map(shellWord).join(' ')).join(' \\; ');
    const pipe = input === undefined ? '' : `printf %s ${shellWord(input)} | `;
    const { output, exitCode } = await this.shell.run(`${pipe}${this.#program} ${words}`, options);
    if (exitCode === 0) return output;
    if (exitCode === COMMAND_NOT_FOUND) throw new TmuxError('tmux is not installed, or not on PATH', 'other');
    // Only the last line is tmux's own: a capture may stand before it.
    const complaint = output.trimEnd().split('\n').at(-1) ?? '';
    const kind = NO_SERVER.test(complaint) ? 'no_server' : NO_PANE.test(complaint) ? 'no_pane' : 'other';
    throw new TmuxError(`tmux said: ${complaint.slice(0, 200)}`, kind);
  }

  close(): void {
    this.shell.close();
  }
}

/** Splits the output of commands that had `display-message -p DIVIDER` between them into their lines. */
export function sections(output: string): string[][] {
  return output.split(`${DIVIDER}\n`).map((section) => section.split('\n').slice(0, -1));
}

export const DIVIDE: Command = ['display-message', '-p', DIVIDER];
