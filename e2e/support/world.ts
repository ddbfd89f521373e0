import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { PaneHandle } from './pane-handle.ts';
import { PATIENCE_MS } from './patience.ts';
import { makeScratchFolder } from './scratch-folder.ts';
import { until } from './until.ts';

export { sh } from './scripts.ts';
export { until };

export const TOKEN = 'test-token-0123456789abcdef0123456789';
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

interface StartOptions {
  flags?: string[];
  /** Adds to the relay's environment or, with undefined, takes from it. */
  env?: NodeJS.ProcessEnv;
  /** False starts no tmux server and names no socket. The default server is private to the world too. */
  tmux?: boolean;
}

/** A private tmux server, the built relay, and a scratch folder that is home to both. */
export class World {
  readonly dir = makeScratchFolder();
  readonly home = join(this.dir, 'state');
  readonly socket = join(this.dir, 'tmux.sock');
  readonly env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    SHELL: '/bin/bash',
    HOME: this.dir,
    TMUX_TMPDIR: this.dir,
    BECKON_HOME: this.home,
    BECKON_TOKEN: TOKEN,
  };
  bin = join(ROOT, 'bin/beckon.js');
  /** Chosen by the system at the first start, and kept over restarts. */
  port = 0;
  relay: ChildProcess | undefined;
  /** All that the relay has printed since its last start. */
  relayLog = '';
  /** Run as the world closes. */
  readonly cleanUps: (() => unknown)[] = [];
  #scripts = 0;

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async tmux(...args: string[]): Promise<string> {
    const options = { env: this.env, extendEnv: false, cwd: this.dir };
    const { stdout } = await execa('tmux', ['-u', '-S', this.socket, '-f', '/dev/null', ...args], options);
    return stdout.trimEnd();
  }

  /** Starts the relay, with a tmux server for it to find. */
  async start({ flags = [], env = {}, tmux = true }: StartOptions = {}): Promise<void> {
    if (tmux) {
      await this.tmux('has-session').catch(() => this.tmux('new', '-d', '-s', 'hold', 'exec sleep 900'));
    }
    const socketFlag = tmux ? ['--tmux-socket', this.socket] : [];
    const args = [this.bin, 'serve', '--port', String(this.port), ...socketFlag, ...flags];
    const relay = spawn(process.execPath, args, { env: { ...this.env, ...env }, cwd: this.dir });
    this.relay = relay;
    this.relayLog = '';
    for (const stream of [relay.stdout, relay.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.relayLog += text;
      });
    }
    await until('the relay to start', () => relay.exitCode !== null || this.relayLog.includes('Code: '));
    if (relay.exitCode !== null) throw new Error(`The relay did not start: ${this.relayLog}`);
    this.port = Number(new URL(JSON.parse(this.read('state/relay.json')).url).port);
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    const { relay } = this;
    if (!relay || relay.exitCode !== null || relay.signalCode !== null) return;
    const force = setTimeout(() => relay.kill('SIGKILL'), 15_000);
    relay.kill(signal);
    await once(relay, 'exit');
    clearTimeout(force);
  }

  /** Runs the `beckon` command to its end. A failure is a result too. */
  beckon(args: string[], { env = {}, input = '' }: { env?: NodeJS.ProcessEnv; input?: string } = {}) {
    return execa(process.execPath, [this.bin, ...args], {
      env: { ...this.env, ...env },
      extendEnv: false,
      cwd: this.dir,
      input,
      reject: false,
      timeout: PATIENCE_MS,
    });
  }

  /** A string is sent as it is, any other body as JSON. */
  async api(
    method: string,
    path: string,
    body?: unknown,
    headers: Record<string, string> = { 'beckon-token': TOKEN },
  ) {
    const response = await fetch(this.url + path, {
      method,
      headers: body === undefined ? headers : { 'content-type': 'application/json', ...headers },
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  /** Pairs a device, and gives what it needs for requests of its own. */
  async pair(request: { name?: string; scope?: 'read' | 'write' | 'report' } = {}) {
    const { code } = (await this.api('POST', '/pairings', request)).body;
    const { token, device } = (await this.api('POST', '/pairings/redeem', { code }, {})).body;
    return { token, device, headers: { 'beckon-token': token } };
  }

  write(name: string, content: string | Uint8Array, mode = 0o644): string {
    const path = join(this.dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode });
    return path;
  }

  /** Empty when there is no such file. */
  read(name: string): string {
    const path = join(this.dir, name);
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  }

  /** Runs a bash script in a new session, in the scratch folder, and gives its pane. */
  async open(script: string, { cols = 80, rows = 24, session = `s${this.#scripts}` } = {}) {
    const file = this.write(`pane-${this.#scripts++}.sh`, script);
    const where = ['-s', session, '-c', this.dir, '-x', String(cols), '-y', String(rows)];
    return this.pane(await this.tmux('new-session', '-d', '-P', '-F', '#{pane_id}', ...where, 'bash', file));
  }

  pane(id: string): PaneHandle {
    return new PaneHandle(this, id);
  }

  async close(): Promise<void> {
    for (const cleanUp of this.cleanUps) await cleanUp();
    await this.stop();
    await this.tmux('kill-server').catch(() => {});
    // An agent still writes to its home as it ends.
    await until('the scratch folder to go', () => {
      rmSync(this.dir, { recursive: true, force: true });
      return true;
    });
  }
}
