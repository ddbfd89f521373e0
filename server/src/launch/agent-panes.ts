import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Core, TmuxServer } from '../core.ts';
import { NOT_FOUND, OutOfReach } from '../machines/machine.ts';
import { RelayError } from '../relay-error.ts';
import { equals } from '../sources/tmux/quote.ts';
import type { ModelProxy } from './model-proxy.ts';
import {
  noteRecorded,
  type Progress,
  progressIn,
  type ScriptParts,
  scriptIn,
  writeScript,
} from './script.ts';
import type { Site } from './site.ts';

/** An option of the panes that Beckon opened, which names their launch. */
const MARK = '@beckon-launch';
const FORMAT = `#{${MARK}} #{pane_id} #{pane_dead} #{pane_dead_status} #{pane_dead_signal} #{session_name}`;
const SIZE = ['-x', '100', '-y', '40'];
const NO_SERVER = /no server running|error connecting to|server exited|lost server|no current target/;
const OPEN_TRIES = 20;
const ENDING_TRIES = 20;
const TMUX_TIMEOUT_MS = 30_000;
const LISTED_WITHIN_MS = 60_000;
const POLL_MS = 50;

export interface Opening {
  readonly id: string;
  readonly server: TmuxServer;
  readonly session: string;
  readonly window: string;
  readonly cwd: string;
  /** Keeps the pane after its program, so that its exit code outlasts a relay that is down. */
  readonly remains: boolean;
  /** Earlier panes that had the same session's name. */
  readonly notUids?: readonly string[];
}

export interface TmuxPane {
  readonly paneId: string;
  readonly session: string;
  readonly isDead: boolean;
  readonly exitCode?: number;
  readonly signal?: string;
}

/** Opens and closes panes, each in a tmux session of its own. It never types into one. */
export class AgentPanes {
  readonly #core: Core;
  readonly #opened: ModelProxy['opened'] | undefined;

  constructor(
    core: Core,
    readonly site: Site,
    opened?: ModelProxy['opened'],
  ) {
    this.#core = core;
    this.#opened = opened;
  }

  get server(): TmuxServer {
    return this.site.server;
  }

  folderOf(id: string): string {
    return join(this.site.machine.stateFolder, 'runs', id);
  }

  /** Writes what the launch's pane will run. */
  async prepare(id: string, parts: Omit<ScriptParts, 'env'>): Promise<void> {
    const env = await this.site.equip();
    await writeScript(this.site.machine.files, this.folderOf(id), { ...parts, env });
  }

  progress(id: string): Promise<Progress> {
    return progressIn(this.site.machine.files, this.folderOf(id));
  }

  async removeFiles(id: string): Promise<void> {
    if (!this.site.isStopped) await this.site.machine.files.remove(this.folderOf(id));
  }

  /** Runs the launch's script, unless that was done before. Gives its pane, or nothing if that has gone. */
  async open(opening: Opening, signal: AbortSignal): Promise<Pane | undefined> {
    const { id, server } = opening;
    let complaint = '';
    for (let attempt = 1; attempt <= OPEN_TRIES; attempt++) {
      const found = await this.find(server, id);
      if (found) return this.#listed(opening, found, signal);
      if ((await this.progress(id)).hasStarted) return undefined;
      // A name that is taken gets a number, unless it is this launch's own, from a relay that died.
      const session = complaint.includes('duplicate session')
        ? `${opening.session}-${attempt}`
        : opening.session;
      complaint = (await this.#tmux(server, this.#newSession({ ...opening, session }))).complaint;
      // A server whose last session has just closed takes a moment to leave.
      if (NO_SERVER.test(complaint)) await sleep(POLL_MS);
      else if (complaint && !complaint.includes('duplicate session')) break;
    }
    throw new RelayError('cannot_launch', `tmux could not open a session: ${complaint}`);
  }

  async find(server: TmuxServer, id: string): Promise<TmuxPane | undefined> {
    const { output, complaint } = await this.#tmux(server, ['list-panes', '-a', '-F', FORMAT]);
    if (complaint && !NO_SERVER.test(complaint))
      throw new RelayError('unreachable', `tmux said: ${complaint}`);
    const row = output.split('\n').find((line) => line.startsWith(`${id} `));
    if (!row) return undefined;
    const [, paneId = '', dead, status, signal, ...name] = row.split(' ');
    const exitCode = status ? Number(status) : undefined;
    return { paneId, session: name.join(' '), isDead: dead === '1', exitCode, signal: signal || undefined };
  }

  /** As `find`, once tmux knows how a dead pane's program ended. */
  async ending(server: TmuxServer, id: string): Promise<TmuxPane | undefined> {
    for (let attempt = 1; ; attempt++) {
      const pane = await this.find(server, id);
      const isKnown = !pane?.isDead || pane.exitCode !== undefined || pane.signal !== undefined;
      if (isKnown || attempt === ENDING_TRIES) return pane;
      // tmux can miss the end of one child, and then learns of it with the end of the next.
      await this.#tmux(server, ['run-shell', 'true']);
      await sleep(POLL_MS);
    }
  }

  async close(server: TmuxServer, id: string): Promise<void> {
    const pane = await this.find(server, id);
    if (pane) await this.closeIf(server.socket, pane.paneId, equals(`#{${MARK}}`, id));
  }

  /** Check and kill are one command: tmux reuses ids. */
  async closeIf(socket: string | undefined, paneId: string, condition: string): Promise<void> {
    await this.#tmux({ socket }, ['if-shell', '-F', '-t', paneId, condition, `kill-pane -t ${paneId}`]);
  }

  #newSession({ id, session, window, cwd, remains }: Opening): string[] {
    const name = session.replace(/[^\p{L}\p{N}_-]/gu, '-');
    const target = ['-t', `=${name}:`];
    const where = ['-s', name, '-n', window, '-c', `${cwd.replaceAll('#', '##')}/`, ...SIZE];
    const commands = [
      ['new-session', '-d', '-E', ...where, 'sh', scriptIn(this.folderOf(id))],
      ['set-option', '-p', ...target, MARK, id],
      ['set-option', ...target, 'destroy-unattached', 'off'],
      ...(remains ? [['set-option', '-p', ...target, 'remain-on-exit', 'on']] : []),
    ];
    return commands.flatMap((command) => [';', ...command]).slice(1);
  }

  async #listed(opening: Opening, found: TmuxPane, signal: AbortSignal): Promise<Pane | undefined> {
    const { id, server, notUids = [] } = opening;
    const isIt = ({ uid, source, pane_id, session }: Pane): boolean =>
      source === server.name &&
      pane_id.endsWith(found.paneId) &&
      session === found.session &&
      !notUids.includes(uid);
    // Behind a prefix, nothing else tells the source of a new pane at once.
    if (this.site.machine.workspace) await this.#core.sources.resume(server.name);
    const deadline = performance.now() + LISTED_WITHIN_MS;
    for (let round = 1; performance.now() < deadline; round++) {
      const pane = this.#core.panes.list().findLast(isIt);
      if (pane) {
        this.#opened?.(id, pane);
        await noteRecorded(this.site.machine.files, this.folderOf(id));
        return pane;
      }
      if (round % 20 === 0 && !(await this.find(server, id))) return undefined;
      await sleep(POLL_MS, undefined, { signal });
    }
    await this.close(server, id);
    const advice = 'See that no pattern under "ignore" in config.yaml matches it.';
    throw new RelayError('cannot_launch', `The tmux session ${found.session} is not watched. ${advice}`);
  }

  async #tmux(
    { socket }: { socket?: string },
    args: string[],
  ): Promise<{ output: string; complaint: string }> {
    const { machine, isStopped } = this.site;
    if (isStopped) return { output: '', complaint: 'no server running' };
    const argv = ['tmux', '-u', ...(socket ? ['-S', socket] : []), ...args];
    const options = { timeoutMs: TMUX_TIMEOUT_MS };
    const { exitCode, stdout, stderr } = await machine.run(argv, options).catch((error: Error) => {
      if (error instanceof OutOfReach) throw error;
      return { exitCode: 1, stdout: '', stderr: '' };
    });
    if (exitCode === NOT_FOUND)
      throw new RelayError('cannot_launch', 'tmux is not installed, or not on PATH.');
    const complaint = exitCode === 0 ? '' : stderr.trim().slice(0, 300) || 'it did not answer';
    return { output: stdout, complaint };
  }
}
