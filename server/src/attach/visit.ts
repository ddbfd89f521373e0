import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { RelayError } from '../relay-error.ts';
import { quietCommand, terminalCommand } from '../sources/remote/prefix.ts';
import type { Target } from './places.ts';
import { VERDICT, visitScript } from './visit-script.ts';

const ARRIVE_MS = 12_000;
const LEAVE_MS = 10_000;
const KEPT_CHARACTERS = 1000;

/** One tmux client's stay on a pane. A shell beside the server sees to it that nothing is left of it. */
export class Visit {
  /** What the terminal runs. */
  readonly command: readonly string[];
  /** Rejects with the reason if the pane cannot be entered. */
  readonly ready: Promise<void>;
  readonly ended: Promise<unknown>;
  readonly #shell: ChildProcessWithoutNullStreams;

  constructor(target: Target, env: NodeJS.ProcessEnv) {
    // Its path needs no quotes. tmux keeps its own socket in /tmp too.
    const folder = `/tmp/beckon-attach-${randomBytes(12).toString('hex')}`;
    const { exec } = target.server;
    const [program = 'sh', ...args] = exec ? quietCommand(exec, ['sh']) : [];
    this.command = terminalCommand(exec ?? [], ['sh', `${folder}/enter`]);
    this.#shell = spawn(program, args, { env, cwd: '/', detached: true });
    this.#shell.stdin.on('error', () => {}).write(visitScript(target, folder));
    this.ended = once(this.#shell, 'exit').catch(() => {});
    this.ready = this.#verdict();
  }

  async leave(): Promise<void> {
    this.#shell.stdin.end();
    const force = setTimeout(() => this.#shell.kill('SIGKILL'), LEAVE_MS);
    await this.ended;
    clearTimeout(force);
  }

  #verdict(): Promise<void> {
    let printed = '';
    let complaint = '';
    return new Promise((resolve, reject) => {
      const refuse = (message: string) => reject(new RelayError('cannot_attach', message.trim()));
      const unreached = (cause: string) => refuse(`Its tmux server is out of reach. ${cause.trim()}`);
      setTimeout(() => unreached(complaint), ARRIVE_MS).unref();
      this.#shell
        .once('error', (error) => unreached(error.message))
        .once('close', () => unreached(complaint));
      this.#shell.stderr.setEncoding('utf8').on('data', (text: string) => {
        complaint = (complaint + text).slice(-KEPT_CHARACTERS);
      });
      // A login on the far side may print something first.
      this.#shell.stdout.setEncoding('utf8').on('data', (text: string) => {
        printed = (printed + text).slice(-KEPT_CHARACTERS);
        const verdict = new RegExp(`${VERDICT}(.*)\n`).exec(printed)?.[1];
        if (verdict === 'ready') resolve();
        else if (verdict) refuse(verdict);
      });
    });
  }
}
