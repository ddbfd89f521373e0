import { realpathSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type * as NodePty from '@lydell/node-pty';
import type { Size } from './backlog.ts';
import { type Outcome, signalled, signalNamed, trySignal } from './job.ts';
import leaderScript from './leader.sh?raw';
import { Marks } from './marks.ts';

/** For input that the program has no room for yet, and for a leader that is about to stop. */
const RETRY_MS = 2;
const SLOWEST_RETRY_MS = 100;
const HOLD_MS = 100;

export interface PtyListener {
  output(bytes: Buffer): void;
  /** The program was suspended. It stays so until `resume`. */
  stopped(): void;
  /** All input has been passed on. */
  drained(): void;
  ended(outcome: Outcome): void;
}

type Pty = NodePty.IPty & { readonly fd: number; readonly ptsName: string };

/** A program on a terminal of its own, under job control. */
export class PtyJob {
  readonly #pty: Pty;
  readonly #listener: PtyListener;
  readonly #marks = new Marks();
  readonly #input: Buffer[] = [];
  #group: number | undefined;
  /** Those that came before the program was there. */
  readonly #earlySignals: NodeJS.Signals[] = [];
  #resuming: NodeJS.Timeout | undefined;
  #holding: NodeJS.Timeout | undefined;
  #hasEnded = false;

  /** `modes` are the terminal's, as `stty -g` gives them. */
  constructor(command: readonly string[], size: Size, modes: string, listener: PtyListener) {
    this.#listener = listener;
    // `import` would first scan its source for exports, which takes longer than loading it.
    const { spawn } = createRequire(import.meta.url)('@lydell/node-pty') as typeof NodePty;
    const { name } = this.#marks;
    const words = ['-m', '-c', leaderScript, 'beckon', name, modes, join(tmpdir(), name), ...command];
    // Given `process.env` itself, the library would take variables out.
    const options = { ...size, env: { ...process.env }, cwd: workingFolder(), encoding: null };
    this.#pty = spawn(leaderShell(), words, options) as Pty;
    this.#pty.onData((chunk) => this.#take(chunk as unknown as Buffer));
    this.#pty.onExit(({ exitCode, signal = 0 }) => this.#end(outcomeOf(exitCode, signal)));
  }

  get terminal(): { tty: string; pid: number } {
    return { tty: this.#pty.ptsName, pid: this.#pty.pid };
  }

  /** The name of the program in the foreground, once there is one. */
  get command(): string | undefined {
    return this.#group === undefined || this.#hasEnded ? undefined : basename(this.#pty.process ?? '');
  }

  get isInputWaiting(): boolean {
    return this.#input.length > 0;
  }

  write(bytes: Buffer): void {
    if (this.#input.push(bytes) === 1) this.#flush(RETRY_MS);
  }

  resize({ cols, rows }: Size): void {
    if (!this.#hasEnded) this.#pty.resize(cols, rows);
  }

  signal(signal: NodeJS.Signals): void {
    if (this.#group === undefined) this.#earlySignals.push(signal);
    else trySignal(-this.#group, signal);
  }

  resume(): void {
    trySignal(this.#pty.pid, 'SIGCONT');
    this.#resuming = setInterval(() => trySignal(this.#pty.pid, 'SIGCONT'), RETRY_MS);
  }

  /** The user's terminal is gone. The program learns of it when this process has ended. */
  hangUp(): void {
    this.#end(signalled('SIGHUP'));
  }

  /** The library's own write spins while the terminal is full, and so never reads the echo that would empty it. */
  #flush(retryMs: number): void {
    let wait = Math.min(retryMs * 2, SLOWEST_RETRY_MS);
    for (let [bytes] = this.#input; bytes && !this.#hasEnded; [bytes] = this.#input) {
      try {
        const written = writeSync(this.#pty.fd, bytes);
        wait = RETRY_MS;
        if (written < bytes.length) this.#input[0] = bytes.subarray(written);
        else this.#input.shift();
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'EAGAIN') setTimeout(() => this.#flush(wait), wait);
        return;
      }
    }
    this.#listener.drained();
  }

  #take(chunk: Buffer): void {
    clearTimeout(this.#holding);
    for (const piece of this.#marks.split(chunk)) {
      if (this.#hasEnded) return;
      if (Buffer.isBuffer(piece)) this.#listener.output(piece);
      else this.#hear(piece);
    }
    if (this.#marks.isHolding)
      this.#holding = setTimeout(() => this.#listener.output(this.#marks.release()), HOLD_MS);
  }

  #hear([word, number, how]: readonly string[]): void {
    if (word === 'job') {
      this.#group = Number(number);
      for (const signal of this.#earlySignals.splice(0)) this.signal(signal);
    }
    if (word === 'stopped') this.#listener.stopped();
    if (word === 'resumed') clearInterval(this.#resuming);
    if (word !== 'ended') return;
    const status = Number(number);
    this.#end(outcomeOf(status, how === 'signal' ? status - 128 : 0));
    trySignal(this.#pty.pid, 'SIGKILL');
  }

  #end(outcome: Outcome): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    clearInterval(this.#resuming);
    clearTimeout(this.#holding);
    this.#listener.ended(outcome);
  }
}

/** The `sh` of macOS is a bash so old that it hands over the terminal only through its standard error. */
function leaderShell(): string {
  return process.platform === 'darwin' ? '/bin/dash' : '/bin/sh';
}

function outcomeOf(exitCode: number, signalNumber: number): Outcome {
  const signal = signalNamed(signalNumber);
  return signal ? signalled(signal) : { exitCode };
}

/** By the name that the shell knows it under, which may lead through a link. */
function workingFolder(): string {
  const { PWD } = process.env;
  try {
    return PWD && realpathSync(PWD) === process.cwd() ? PWD : process.cwd();
  } catch {
    return '.';
  }
}
