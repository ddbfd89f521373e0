import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { AgentSession, NewAgent } from '@beckon/shared/protocol/agents';
import type { Pane } from '@beckon/shared/protocol/pane';
import { workspaceOf } from '@beckon/shared/protocol/workspace-source';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import { RelayError } from '../relay-error.ts';
import { equals } from '../sources/tmux/quote.ts';
import type { AgentPanes } from './agent-panes.ts';
import type { LaunchWish } from './launchers.ts';
import type { Launching } from './launching.ts';
import type { Receipt } from './requests.ts';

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
      if (id.startsWith('agent-')) removeLater(parts.panes, id);
    }
  }

  async start(request: NewAgent): Promise<Pane> {
    const { launchers, requests } = this.#parts;
    const [uid] = await requests.once('agent', request, async (receipt) => {
      if (!/^(\/|~$|~\/)/.test(request.cwd))
        throw new RelayError('invalid', 'cwd: expected a path that starts with / or ~.');
      const panes = this.#parts.panesIn(request.workspace);
      const { home, files } = panes.site.machine;
      const cwd = resolve(home, request.cwd.replace(/^~/, '.'));
      if (!(await files.isFolder(cwd))) throw new RelayError('invalid', `cwd: there is no folder ${cwd}.`);
      await this.#open(
        panes,
        { agent: launchers.choose(request.agent), cwd, way: 'start', prompt: request.msg },
        receipt,
      );
    });
    return this.#paneOf(uid);
  }

  /** `otherwise` is the folder to use if the session's own has gone, as a merged task's has. */
  async resume(session: AgentSession, request: { request_id?: string }, otherwise?: string): Promise<Pane> {
    const { requests, sessions } = this.#parts;
    const { session_id: id, agent, running, ...rest } = session;
    const [uid] = await requests.once(`resume ${id}`, request, async (receipt) => {
      if (running || this.#resuming.has(id))
        throw new RelayError('wrong_state', 'That session is still open.');
      this.#resuming.add(id);
      try {
        const panes = this.#panesFor(session);
        const cwd = await this.#folderFor(session, panes, otherwise);
        const pane = await this.#open(panes, { agent, cwd, way: 'resume', session: id }, receipt);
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
    const { core, rooms, sessions } = this.#parts;
    const pane = core.panes.get(id);
    const desk = core.panes.desk(pane.uid);
    const pid = core.panes.processes().find(({ uid }) => uid === pane.uid)?.pid;
    if (pane.role === 'conductor')
      throw new RelayError('wrong_state', 'The conductor would come back. Stop it in the Conductor view.');
    if (!pane.agent && !pane.task)
      throw new RelayError('wrong_state', 'Only an agent can be closed from here.');
    const workspace = rooms.ofSource(pane.source);
    if (desk?.kind !== 'tmux' && !(desk?.kind === 'remote' && workspace))
      throw new RelayError(
        'wrong_state',
        "Only an agent in this machine's tmux, or a workspace's, can be closed from here.",
      );
    if (workspace ? hasEnded(pane) || pane.status === 'detached' : !pid)
      throw new RelayError('wrong_state', 'This pane has ended, or is out of reach.');
    await sessions.look(pane.uid);
    const isIt = pid ? equals('#{pane_pid}', pid) : equals('#{session_name}', pane.session);
    const { socket } = desk.kind === 'tmux' ? desk : desk.server;
    await this.#parts.panesIn(workspace).closeIf(socket, desk.pane, isIt);
  }

  /** A session of a workspace is never resumed outside it. */
  #panesFor({ source }: AgentSession): AgentPanes {
    const workspace = source && this.#parts.rooms.ofSource(source);
    if (source === undefined || workspace) return this.#parts.panesIn(workspace);
    const destroyed = workspaceOf(source);
    const where = destroyed
      ? `went with the workspace ${destroyed}, which was destroyed`
      : `is on ${source}, where Beckon starts no agents`;
    throw new RelayError('cannot_launch', `That session ${where}.`);
  }

  async #folderFor({ agent, cwd }: AgentSession, { site }: AgentPanes, otherwise?: string): Promise<string> {
    const { files, workspace, home } = site.machine;
    if (await files.isFolder(cwd)) return cwd;
    // Those that cannot fork cannot take a session to another folder either.
    const elsewhere = this.#parts.launchers.can(agent, 'fork') && (workspace ? home : otherwise);
    if (elsewhere && (await files.isFolder(elsewhere))) return elsewhere;
    throw new RelayError('cannot_launch', `The session's folder has gone: ${cwd}`);
  }

  async #open(panes: AgentPanes, wish: LaunchWish, receipt: Receipt): Promise<Pane> {
    const { launchers, stopping } = this.#parts;
    const { agent, cwd } = wish;
    const { server } = panes;
    const id = `agent-${randomBytes(6).toString('hex')}`;
    const command = await launchers.commandFor(wish, panes.folderOf(id), panes.site);
    await panes.prepare(id, { cwd, command });
    removeLater(panes, id);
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
        source: panes.site.machine.workspace && pane.source,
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

/** In a workspace that is out of reach by then, they stay. */
function removeLater(panes: AgentPanes, id: string): void {
  setTimeout(() => panes.removeFiles(id).catch(() => undefined), KEEP_FILES_MS).unref();
}
