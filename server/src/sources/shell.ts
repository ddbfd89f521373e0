import { randomUUID } from 'node:crypto';
import type { Writable } from 'node:stream';
import { execa } from 'execa';

/** tmux answers within milliseconds. One that takes this long has been stopped, or hangs. */
const TIMEOUT_MS = 10_000;
/** A whole history in colour fits many times over. */
const MAX_OUTPUT_LENGTH = 128 * 1024 * 1024;

export interface ShellResult {
  /** Standard output and standard error together. */
  readonly output: string;
  readonly exitCode: number;
}

export interface TextShell {
  /** A `perishable` script that was held up on its way is not run, and prints nothing. */
  run(script: string, options?: { perishable?: boolean }): Promise<ShellResult>;
  close(): void;
}

interface Job {
  readonly script: string;
  resolve(result: ShellResult): void;
  reject(error: Error): void;
}

/**
 * A long-lived `sh` that runs one script at a time. Starting each command from Node would cost several
 * times as much, and block the event loop. It ends by itself when the relay does, as its input closes.
 */
export class Shell implements TextShell {
  readonly #env: NodeJS.ProcessEnv;
  /** Follows each script's output. No pane can know it. */
  readonly #mark = `\n${randomUUID()} `;
  readonly #queue: Job[] = [];
  #process: { stdin: Writable; pid: number | undefined } | undefined;
  #chunks: string[] = [];
  #length = 0;
  #tail = '';
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
    this.#process = this.#spawn();
  }

  run(script: string): Promise<ShellResult> {
    return new Promise((resolve, reject) => {
      if (this.#closed) return reject(new Error('the relay is stopping'));
      this.#queue.push({ script, resolve, reject });
      if (this.#queue.length === 1) this.#startNext();
    });
  }

  close(): void {
    this.#closed = true;
    this.#abandon('the relay is stopping');
  }

  #spawn(): { stdin: Writable; pid: number | undefined } {
    // In a group of its own, so that Ctrl-C leaves it alive to remove the pipes.
    const child = execa('sh', {
      env: this.#env,
      extendEnv: false,
      cwd: '/',
      detached: true,
      buffer: false,
      reject: false,
      stderr: 'ignore',
    });
    const process = { stdin: child.stdin, pid: child.pid };
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      if (this.#process === process) this.#receive(chunk);
    });
    void child.then(({ shortMessage }) => {
      if (this.#process === process) this.#abandon(`the shell that runs tmux ended (${shortMessage})`);
    });
    return process;
  }

  #startNext(): void {
    const job = this.#queue[0];
    if (!job) return;
    this.#process ??= this.#spawn();
    this.#timer = setTimeout(
      () => this.#abandon(`tmux did not answer in ${TIMEOUT_MS / 1000} s`),
      TIMEOUT_MS,
    );
    this.#process.stdin.write(`{ ${job.script}\n} </dev/null 2>&1; printf '%s%d\\n' '${this.#mark}' $?\n`);
  }

  #receive(chunk: string): void {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
    this.#tail = (this.#tail + chunk).slice(-this.#mark.length - 4);
    if (this.#length > MAX_OUTPUT_LENGTH) {
      this.#abandon('tmux printed too much');
      return;
    }
    if (!this.#tail.includes(this.#mark) || !this.#tail.endsWith('\n')) return;

    const [output = '', exitCode] = this.#takeOutput().split(this.#mark);
    this.#queue.shift()?.resolve({ output, exitCode: Number(exitCode) });
    this.#startNext();
  }

  #takeOutput(): string {
    clearTimeout(this.#timer);
    this.#length = 0;
    this.#tail = '';
    return this.#chunks.splice(0).join('');
  }

  /** Fails every waiting script: they would each wait as long. */
  #abandon(reason: string): void {
    const pid = this.#process?.pid;
    this.#process = undefined;
    this.#takeOutput();
    try {
      if (pid !== undefined) process.kill(-pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
    for (const job of this.#queue.splice(0)) job.reject(new Error(reason));
  }
}
