import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';

const MAX_COMPLAINT_LENGTH = 300;
/** Its last words may come after its end. A master that ssh leaves behind keeps the streams open for good. */
const LAST_WORDS_MS = 200;

/** A long-lived command that leads to another machine. It ends by itself when the relay does, as its input closes. */
export class Child {
  readonly process: ChildProcessWithoutNullStreams;
  readonly program: string;
  #hasExited = false;

  /** `ended` gets its exit code, or why it could not be started. */
  constructor(
    [program = '', ...words]: readonly string[],
    env: NodeJS.ProcessEnv,
    ended: (how: number | string) => void,
  ) {
    this.program = basename(program);
    // In a session of its own: it has no terminal to ask on, and Ctrl-C leaves it alive to remove the pipes.
    const options = { env: { ...env, SSH_ASKPASS_REQUIRE: 'never' }, cwd: '/', detached: true };
    this.process = spawn(program, words, options);
    this.process.stdin.on('error', () => {});
    this.process.on('error', ({ code, message }: NodeJS.ErrnoException) =>
      ended(code === 'ENOENT' ? `${program} is not installed, or not on PATH` : message),
    );
    this.process.on('exit', (code, signal) => {
      this.#killGroup();
      this.#hasExited = true;
      const report = (): void => ended(code ?? `${this.program} was ended by ${signal}`);
      const timer = setTimeout(report, LAST_WORDS_MS).unref();
      this.process.on('close', () => {
        clearTimeout(timer);
        report();
      });
    });
  }

  end(): void {
    this.#killGroup();
    for (const stream of this.process.stdio) stream?.destroy();
    this.process.unref();
  }

  #killGroup(): void {
    try {
      if (this.process.pid !== undefined && !this.#hasExited) process.kill(-this.process.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
}

/** The last line of what a command wrote to standard error. A login banner stands before it. */
export function complaintIn(errors: string): string | undefined {
  const line = stripVTControlCharacters(errors).trim().split('\n').at(-1) ?? '';
  const words = line.replace(/[\p{Cc}\p{Cf}]+/gu, ' ').trim();
  return words.slice(0, MAX_COMPLAINT_LENGTH).replace(/\.$/, '') || undefined;
}
