import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { AgentSession, NewAgent } from '@beckon/shared/protocol/agents';
import type { Pane } from '@beckon/shared/protocol/pane';
import { expandPath } from '../config/home.ts';
import { RelayError } from '../relay-error.ts';
import { equals } from '../sources/tmux/quote.ts';
import type { LaunchWish } from './launchers.ts';
import type { Launching } from './launching.ts';
import type { Receipt } from './requests.ts';
import { writeScript } from './script.ts';

/** Time enough for an agent to have read its files. */
const KEEP_FILES_MS = 60_000;

/** Starts, resumes and closes agents that belong to no task. */
export class FreeAgents {
  readonly #parts: Launching;
  readonly #resuming = new Set<string>();

  constructor(parts: Launching) {
    this.#parts = parts;
    // A relay that stopped soon after a launch has left its files.
    const root = parts.panes.folderOf('');
    for (const id of existsSync(root) ? readdirSync(root) : []) {
      if (id.startsWith('agent-')) removeLater(parts.panes.folderOf(id));
    }
  }

  async start(request: NewAgent): Promise<Pane> {
    const { launchers, requests } = this.#parts;
    const [uid] = await requests.once('agent', request, async (receipt) => {
      if (!/^(\/|~$|~\/)/.test(request.cwd))
        throw new RelayError('invalid', 'cwd: expected a path that starts with / or ~.');
      const cwd = expandPath(request.cwd);
      if (!isFolder(cwd)) throw new RelayError('invalid', `cwd: there is no folder ${cwd}.`);
      await this.#open(
        { agent: launchers.choose(request.agent), cwd, way: 'start', prompt: request.msg },
        receipt,
      );
    });
    return this.#paneOf(uid);
  }

  /** `otherwise` is the folder to use if the session's own has gone, as a merged task's has. */
  async resume(session: AgentSession, request: { request_id?: string }, otherwise?: string): Promise<Pane> {
    const { launchers, requests, sessions } = this.#parts;
    const { session_id: id, agent, running, ...rest } = session;
    const [uid] = await requests.once(`resume ${id}`, request, async (receipt) => {
      if (running || this.#resuming.has(id))
        throw new RelayError('wrong_state', 'That session is still open.');
      // Those that cannot fork cannot take a session to another folder either.
      const elsewhere = launchers.can(agent, 'fork') ? otherwise : undefined;
      const cwd = [session.cwd, elsewhere].find((folder) => folder && isFolder(folder));
      if (!cwd) throw new RelayError('cannot_launch', `The session's folder has gone: ${session.cwd}`);
      this.#resuming.add(id);
      try {
        const pane = await this.#open({ agent, cwd, way: 'resume', session: id }, receipt);
        sessions.note({
          ...rest,
          session_id: id,
          agent,
          cwd,
          uid: pane.uid,
          task: undefined,
          isOwnPane: true,
        });
      } finally {
        this.#resuming.delete(id);
      }
    });
    return this.#paneOf(uid);
  }

  async close(id: string): Promise<void> {
    const { core, panes, sessions } = this.#parts;
    const pane = core.panes.get(id);
    const desk = core.panes.desk(pane.uid);
    const pid = core.panes.processes().find(({ uid }) => uid === pane.uid)?.pid;
    if (pane.role === 'conductor')
      throw new RelayError('wrong_state', 'The conductor would come back. Stop it in the Conductor view.');
    if (!pane.agent && !pane.task)
      throw new RelayError('wrong_state', 'Only an agent can be closed from here.');
    if (desk?.kind !== 'tmux')
      throw new RelayError('wrong_state', 'Only an agent in tmux can be closed from here.');
    if (!pid) throw new RelayError('wrong_state', 'This pane has ended, or is out of reach.');
    await sessions.look(pane.uid);
    await panes.closeIf(desk.socket, desk.pane, equals('#{pane_pid}', pid));
  }

  async #open(wish: LaunchWish, receipt: Receipt): Promise<Pane> {
    const { launchers, panes, scriptEnv, stopping } = this.#parts;
    const { agent, cwd } = wish;
    const { server } = panes;
    const id = `agent-${randomBytes(6).toString('hex')}`;
    const folder = panes.folderOf(id);
    const command = await launchers.commandFor(wish, folder);
    writeScript(folder, { cwd, command, env: scriptEnv });
    removeLater(folder);
    // Before the launch, so that a repeat after a crash starts no second agent.
    receipt([]);
    const session = `${basename(cwd).slice(0, 30) || agent}-${id.slice(-4)}`;
    const pane = await panes.open({ id, server, session, window: agent, cwd, remains: false }, stopping);
    if (!pane)
      throw new RelayError('cannot_launch', `${agent} ended at once. Try it in a terminal to see why.`);
    receipt([pane.uid]);
    const { uid, since: at, session: title } = pane;
    // Nothing else can tell the session of an agent that Beckon has no reader for.
    if (command.sessionId && wish.way === 'start' && launchers.isOwn(agent))
      this.#parts.sessions.note({
        session_id: command.sessionId,
        agent,
        cwd,
        title,
        summary: '',
        at,
        uid,
        isOwnPane: true,
      });
    return pane;
  }

  #paneOf(uid: string | undefined): Pane {
    if (uid) return this.#parts.core.panes.get(uid);
    throw new RelayError(
      'cannot_launch',
      'The relay stopped during the launch. Look for it among the panes.',
    );
  }
}

function removeLater(folder: string): void {
  setTimeout(() => rmSync(folder, { recursive: true, force: true }), KEEP_FILES_MS).unref();
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
