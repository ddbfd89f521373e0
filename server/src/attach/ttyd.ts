import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { WebSocket } from 'ws';
import { RelayError } from '../relay-error.ts';

/** Earlier ones have no `--writable`. */
const OLDEST = '1.7.4';
const START_MS = 10_000;
const RETRY_MS = 20;

/** ttyd hangs up on one who answers no ping, and the relay reads nothing while the browser is behind. */
const PING_SECONDS = '3600';

/** The leave alert says that closing ends the command, which here is only a tmux client. */
const PAGE_OPTIONS = [
  'disableLeaveAlert=true',
  'disableReconnect=true',
  'fontSize=14',
  'theme={"background":"#0e1117","foreground":"#e6edf3"}',
];

/** Standard input closes however the relay ends, and that ends ttyd. `$0` is its folder. */
const TIED_TO_STDIN = `exec 3<&0
{ read -r _ <&3; kill $$; rm -rf "$0"; } >/dev/null 2>&1 &
exec "$@" 3<&- </dev/null`;

export async function findTtyd(
  program: string,
  env: NodeJS.ProcessEnv,
): Promise<{ version: string } | { problem: string; fix: string }> {
  const options = { env, extendEnv: false, stdin: 'ignore', reject: false, timeout: START_MS } as const;
  const { stdout } = await execa(program, ['--version'], options);
  const version = /\d+\.\d+\.\d+/.exec(stdout ?? '')?.[0];
  if (version && version.localeCompare(OLDEST, 'en', { numeric: true }) >= 0) return { version };
  const where = program.includes('/') ? `at ${program}` : 'on PATH';
  return {
    problem: version
      ? `ttyd ${version} is too old for a terminal in the browser.`
      : `A terminal in the browser needs ttyd, and none runs ${where}.`,
    fix: `Install ${OLDEST} or later on the relay's machine, from its packages, Homebrew or conda-forge. The setting attach.ttyd names one that is not on PATH.`,
  };
}

/** One ttyd for one client, on a Unix socket that only this user can reach. */
export class Ttyd {
  readonly #socketPath: string;
  readonly #child: ChildProcess;
  readonly #ended: Promise<unknown>;
  #hasEnded = false;
  #complaint = '';

  constructor(program: string, command: readonly string[], env: NodeJS.ProcessEnv) {
    const folder = mkdtempSync(join(tmpdir(), 'beckon-ttyd-'));
    // ttyd knows a socket from an interface by this ending.
    this.#socketPath = join(folder, 'ttyd.sock');
    const flags = ['--interface', this.#socketPath, '--once', '--writable', '--ping-interval', PING_SECONDS];
    const options = PAGE_OPTIONS.flatMap((option) => ['--client-option', option]);
    const args = [
      '-c',
      TIED_TO_STDIN,
      folder,
      program,
      ...flags,
      '--debug',
      '1',
      ...options,
      '--',
      ...command,
    ];
    this.#child = spawn('sh', args, { env, cwd: '/', detached: true, stdio: ['pipe', 'ignore', 'pipe'] });
    this.#child.stderr?.setEncoding('utf8').on('data', (said: string) => {
      this.#complaint = (this.#complaint + said).slice(-300);
    });
    this.#ended = once(this.#child, 'exit')
      .catch(() => {})
      .then(() => {
        this.#hasEnded = true;
      });
  }

  /** Waits until it listens. */
  async page(): Promise<string> {
    const signal = AbortSignal.timeout(START_MS);
    while (!this.#hasEnded && !signal.aborted) {
      try {
        const request = get({ socketPath: this.#socketPath, agent: false, signal });
        const [response] = (await once(request, 'response')) as [IncomingMessage];
        return await text(response);
      } catch {
        await sleep(RETRY_MS);
      }
    }
    throw new RelayError('cannot_attach', `ttyd did not start. ${this.#complaint.trim()}`.trim());
  }

  connect(): WebSocket {
    const createConnection = () => connect(this.#socketPath);
    return new WebSocket('ws://ttyd/ws', 'tty', { createConnection, perMessageDeflate: false });
  }

  async stop(): Promise<void> {
    this.#child.stdin?.destroy();
    const force = setTimeout(() => this.#child.kill('SIGKILL'), START_MS);
    await this.#ended;
    clearTimeout(force);
  }
}
