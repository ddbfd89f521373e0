import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT, type World } from './world.ts';

interface Call {
  readonly socket: Socket;
  shell?: ChildProcess;
  /** Its far end hears nothing more, not even that it has closed. */
  isSilent: boolean;
  /** What the relay has sent since. */
  readonly held: Buffer[];
}

const pathOf = async (program: string) => (await execa('sh', ['-c', `command -v ${program}`])).stdout;

/** Another machine, with a home and a tmux server of its own, behind a link that a test can cut or silence. */
export class FarSide {
  readonly dir: string;
  readonly env: NodeJS.ProcessEnv;
  readonly exec: string[];
  /** All that were ever made. */
  readonly calls: Call[] = [];
  /** A link falls silent just before it would carry this. */
  silentFrom: RegExp | undefined;
  /** Sees what the relay sends, once it has been passed on. */
  onSent: ((text: string) => void) | undefined;

  readonly #world: World;
  readonly #name: string;
  readonly #server = createServer((socket) => this.#accept(socket));
  #isDown = false;
  #scripts = 0;

  private constructor(world: World, name: string) {
    this.#world = world;
    this.#name = name;
    this.dir = join(world.dir, name);
    this.env = { PATH: process.env.PATH, HOME: this.dir, TMUX_TMPDIR: this.dir };
    this.exec = [process.execPath, join(ROOT, 'e2e/support/wire.mjs'), join(this.dir, 'wire')];
  }

  /** Makes it the one source in the relay's settings. */
  static async start(world: World, { name = 'lab', busybox = false } = {}): Promise<FarSide> {
    const far = new FarSide(world, name);
    mkdirSync(join(far.dir, 'bin'), { recursive: true });
    if (busybox) {
      await execa(await pathOf('busybox'), ['--install', '-s', join(far.dir, 'bin')]);
      symlinkSync(await pathOf('tmux'), join(far.dir, 'bin/tmux'));
      far.env.PATH = join(far.dir, 'bin');
    }
    await once(far.#server.listen(join(far.dir, 'wire')), 'listening');
    await far.tmux('new', '-d', '-s', 'hold', 'exec sleep 900');
    world.write('state/config.yaml', JSON.stringify({ sources: [{ name, exec: far.exec }] }));
    world.cleanUps.push(() => far.#close());
    return far;
  }

  async tmux(...args: string[]): Promise<string> {
    const options = {
      env: { ...this.env, LANG: 'C.UTF-8', SHELL: '/bin/sh' },
      extendEnv: false,
      cwd: this.dir,
    };
    return (await execa('tmux', ['-u', '-f', '/dev/null', ...args], options)).stdout.trimEnd();
  }

  /** Runs a bash script in a new session, in the world's folder, and gives its pane. */
  async open(script: string, { cols = 80, rows = 24 } = {}) {
    const file = this.#world.write(`${this.#name}/pane-${this.#scripts++}.sh`, script);
    const where = ['-c', this.#world.dir, '-x', String(cols), '-y', String(rows)];
    const command = [
      'env',
      ...['PATH', 'HOME', 'LANG'].map((name) => `${name}=${this.#world.env[name]}`),
      'bash',
      file,
    ];
    const id = await this.tmux('new-session', '-d', '-P', '-F', '#{pane_id}', ...where, ...command);
    return this.#world.pane(`${this.#name}:${id}`);
  }

  /** Closes the links, and refuses new ones. */
  cut(): void {
    this.#isDown = true;
    for (const { socket } of this.calls) socket.destroy();
  }

  /** Refuses new links. */
  refuse(): void {
    this.#isDown = true;
  }

  /** The silent links deliver what they held, and close. */
  async thaw(): Promise<void> {
    for (const { shell, held } of this.calls.filter(({ isSilent }) => isSilent)) {
      shell?.stdin?.end(Buffer.concat(held));
      if (shell) await once(shell, 'exit');
    }
  }

  mend(): void {
    this.#isDown = false;
  }

  /** The links that are open carry nothing more, and never close. */
  silence(): void {
    for (const call of this.calls) call.isSilent = true;
  }

  /** How many processes of the links' shells there are: each shell has a process group. */
  async groupsAlive(): Promise<number> {
    const { stdout } = await execa('ps', ['-A', '-o', 'pgid=,stat=']);
    const groups = stdout
      .split('\n')
      .flatMap((line) => (line.includes('Z') ? [] : Number.parseInt(line, 10)));
    return this.calls.filter(({ shell }) => groups.includes(shell?.pid ?? -1)).length;
  }

  /** The folders of all relays that watch it. */
  folders(): string[] {
    return readdirSync(this.dir).flatMap((name) => (name.startsWith('beckon-') ? join(this.dir, name) : []));
  }

  /** The raw output that its spools hold. */
  spooled(): string {
    const files = this.folders().flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
    );
    return files.map((file) => (/\/\d+$/.test(file) ? readFileSync(file, 'latin1') : '')).join('');
  }

  #accept(socket: Socket): void {
    const call: Call = { socket, isSilent: false, held: [] };
    const send = (stream: string, data: Buffer) =>
      call.isSilent || socket.write(`${stream} ${data.toString('base64')}\n`);
    socket.on('error', () => {});
    if (this.#isDown) return void socket.end();
    this.calls.push(call);
    socket.on('close', () => call.isSilent || call.shell?.stdin?.end());
    socket.on('data', (data) => {
      if (this.silentFrom?.test(data.toString())) call.isSilent = true;
      if (call.isSilent) return void call.held.push(data);
      const start = call.shell ? 0 : data.indexOf('\n') + 1;
      call.shell ??= this.#logIn(JSON.parse(data.toString('utf8', 0, start)), socket, send);
      call.shell.stdin?.write(data.subarray(start));
      this.onSent?.(data.toString());
    });
  }

  #logIn([program = '', ...words]: string[], socket: Socket, send: (stream: string, data: Buffer) => void) {
    send('stderr', Buffer.from('Authorised users only.\n'));
    send('stdout', Buffer.from('Welcome!\n0 1 /etc\nNo mail'));
    const shell = spawn(program, words, { env: this.env, cwd: this.dir, detached: true });
    shell.stdin.on('error', () => {});
    shell.stdout.on('data', (data) => send('stdout', data));
    shell.stderr.on('data', (data) => send('stderr', data));
    return shell.on('close', () => socket.end());
  }

  async #close(): Promise<void> {
    this.cut();
    for (const { shell } of this.calls) shell?.stdin?.end();
    this.#server.close();
    await this.tmux('kill-server').catch(() => {});
  }
}
