import { hostname } from 'node:os';
import { isAbsolute } from 'node:path';
import type { EditorWindow, Opened } from '@beckon/shared/protocol/desk';
import type { Pane } from '@beckon/shared/protocol/pane';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import type { CoreOptions } from '../core.ts';
import type { Desk } from '../sources/source.ts';
import { commandFrom, shellIn } from './by-hand.ts';
import type { EditorWindows } from './editor-windows.ts';
import { type Focusing, focusTab } from './mac-tabs.ts';
import { Processes } from './processes.ts';
import { attachCommand, findPane, selectPane, type TmuxPlace } from './tmux-clients.ts';

type DeskOf<Kind> = Extract<Desk, { kind: Kind }>;

/** Brings a pane before the person at the desk, or says how they can. */
export class TerminalOpener {
  readonly #options: Pick<CoreOptions, 'env' | 'servers'>;
  readonly #windows: EditorWindows;

  constructor(options: Pick<CoreOptions, 'env' | 'servers'>, windows: EditorWindows) {
    this.#options = options;
    this.#windows = windows;
  }

  async open(pane: Pane, desk: Desk | undefined, host: string | undefined): Promise<Opened> {
    const { cwd } = pane;
    const outcome = await this.#open(pane, desk);
    if (outcome.opened) return outcome;
    if (outcome.command) return { ...outcome, command: commandFrom(host, outcome.command) };
    if (pane.remote || !isAbsolute(cwd)) return outcome;
    return {
      ...outcome,
      message: `${outcome.message} This leads to its folder:`,
      command: shellIn(host, cwd),
    };
  }

  async #open(pane: Pane, desk: Desk | undefined): Promise<Opened> {
    if (!desk) return notOpened('This session has not said which terminal it runs in.');
    if (desk.kind === 'confined') return notOpened(`It is in "${desk.source}", and has no terminal here.`);
    if (desk.kind === 'terminal') return this.#openTab(pane, desk);
    if (desk.kind === 'process') return this.#openAround(pane, desk.pid);
    if (desk.kind === 'editor') return this.#openInEditor(pane, desk);
    // tmux may have given the id of a closed pane to another.
    if (pane.attach && desk.kind === 'tmux') return this.#openInTmux(desk);
    if (pane.attach)
      return { ...notOpened(`It is on "${pane.source}". This attaches to it:`), command: pane.attach };
    return notOpened(hasEnded(pane) ? 'This pane has closed.' : 'Its tmux server is out of reach.');
  }

  async #openInTmux(place: TmuxPlace): Promise<Opened> {
    const { env } = this.#options;
    const client = await selectPane(place, env);
    if (!client) {
      const command = attachCommand(place);
      return { ...notOpened('No terminal is attached to its tmux server. This attaches one:'), command };
    }
    const line = (await Processes.read(env)).lineOf(client.pid);
    const { name } = await this.#bringForward(line, client.tty, undefined);
    return { opened: true, message: `Selected in tmux, ${name ? `in ${name}` : `on ${client.tty}`}.` };
  }

  async #openTab(pane: Pane, { tty, program, pid }: DeskOf<'terminal'>): Promise<Opened> {
    const { env, servers } = this.#options;
    const processes = await Processes.read(env);
    const inTab = tty === undefined ? [] : processes.on(tty, Date.parse(pane.started_at));
    if (hasEnded(pane) && inTab.length === 0) return notOpened('Its terminal has closed.');
    const sockets = servers.map(({ socket }) => socket);
    const place = tty && program === 'tmux' && (await findPane(tty, sockets, env));
    if (place) return this.#openInTmux(place);

    const pids = [...(hasEnded(pane) ? [] : processes.lineOf(pid)), ...inTab];
    const { name, complaint } = await this.#bringForward(pids, tty, program);
    const resume = pane.status === 'detached' ? ' If it is suspended, `fg` there resumes it.' : '';
    if (name) return { opened: true, message: `Shown in ${name}.${resume}` };
    if (tty === undefined) return notOpened('It runs without a terminal.');
    const where = program ? `${tty}, in ${program}` : tty;
    const cause = complaint ? ` osascript said: ${complaint}` : '';
    return notOpened(`Beckon cannot bring its terminal forward. It is ${where}.${cause}${resume}`);
  }

  async #openAround(pane: Pane, pid: number): Promise<Opened> {
    if (hasEnded(pane)) return notOpened('This session has ended.');
    const { env, servers } = this.#options;
    const processes = await Processes.read(env);
    // Behind `beckon run` the nearest terminal is the proxy's own, and the outermost is the one at the desk.
    const tty = processes.ttysOf(processes.lineOf(pid)).at(-1);
    const sockets = servers.map(({ socket }) => socket);
    const place = tty && (await findPane(tty, sockets, env));
    if (place) return this.#openInTmux(place);
    return this.#openTab(pane, { kind: 'terminal', tty, program: undefined, pid });
  }

  async #openInEditor(pane: Pane, { pid, program }: { pid: number; program?: string }): Promise<Opened> {
    // The session may be of another machine, where only its own editor knows the process.
    let name = this.#windows.focus([pid], (window) => window.program === program);
    if (!name && !hasEnded(pane)) {
      const processes = await Processes.read(this.#options.env);
      name = this.#windows.focus(processes.lineOf(pid), isOnThisMachine);
    }
    if (name) return { opened: true, message: `Shown in ${name}.` };
    return notOpened('No open editor window with the Beckon extension has its terminal.');
  }

  async #bringForward(
    pids: number[],
    tty: string | undefined,
    program: string | undefined,
  ): Promise<Focusing> {
    const name = this.#windows.focus(pids, isOnThisMachine);
    return name || tty === undefined ? { name } : focusTab(tty, program, this.#options.env);
  }
}

function isOnThisMachine({ machine }: EditorWindow): boolean {
  return machine === hostname();
}

function notOpened(message: string): Opened {
  return { opened: false, message };
}
