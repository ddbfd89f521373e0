import { isAbsolute } from 'node:path';
import type { AttachSubject } from '@beckon/shared/protocol/attach';
import type { Pane } from '@beckon/shared/protocol/pane';
import { hasEnded, labelOf } from '@beckon/shared/ui/pane-words';
import type { RelayParts } from '../cli/relay-parts.ts';
import type { TmuxServer } from '../core.ts';
import { RelayError } from '../relay-error.ts';
import { loginLine, terminalCommand } from '../sources/remote/prefix.ts';
import { repositoryRoot } from '../sources/repository.ts';
import { LOCAL_SOURCE } from '../sources/tmux/facts.ts';
import { shellWord } from '../sources/tmux/quote.ts';
import type { WorkspaceApi } from '../workspaces/api.ts';

export type PlaceParts = Pick<RelayParts, 'core' | 'tasks' | 'env'> & { readonly workspaces: WorkspaceApi };

/** The session that Attach opens in a workspace. It stays, with whatever was started in it. */
const SHELL_SESSION = 'shell';

/** What a terminal is opened on. */
export interface Target {
  readonly server: TmuxServer;
  readonly session: string;
  /** The pane's `PANE_KEY`. Left out, the session's active pane is meant, and a missing session is made. */
  readonly paneKey?: string;
}

/** Where a pane, a task or a workspace is. */
export interface Place {
  readonly name: string;
  readonly pane?: Pane;
  readonly target?: Target;
  /** Why it has no target. */
  readonly absence?: string;
  /** The command that leads there from the relay's machine. */
  readonly line?: string;
  readonly folder?: string;
  /** Its key under `attach.ide`. */
  readonly machine: string;
}

export function findPlace({ pane, task, workspace = '' }: AttachSubject, parts: PlaceParts): Place {
  if (pane !== undefined) return placeOfPane(parts.core.panes.get(pane), parts);
  return task === undefined ? placeOfWorkspace(workspace, parts) : placeOfTask(task, parts);
}

function placeOfPane(pane: Pane, { core, workspaces }: PlaceParts): Place {
  const room = workspaces.list().find(({ source }) => source === pane.source);
  const machine = pane.remote ? (room?.name ?? pane.source) : LOCAL_SOURCE;
  const known = { name: labelOf(pane), pane, machine };
  if (hasEnded(pane)) return { ...known, absence: 'This pane has closed.' };
  // A reporter may be on any machine, and its folder is only its own word.
  if (pane.source === 'gateway') return { ...known, absence: 'A session of the gateway has no tmux pane.' };
  const desk = core.panes.desk(pane.uid);
  const folder = folderOf(pane);
  if (pane.remote && !pane.attach) return { ...known, folder, absence: linkDownWords(pane, core) };
  if (desk?.kind !== 'tmux' && desk?.kind !== 'remote')
    return { ...known, folder, absence: 'This session runs outside tmux.' };
  if (!pane.attach) return { ...known, folder, absence: 'Its tmux server is out of reach.' };
  const server = desk.kind === 'remote' ? desk.server : { name: pane.source, socket: desk.socket };
  // A far pane's instance ends in the name of its source.
  const paneKey = core.panes.instance(pane.uid).replace(/@.*/, '');
  return { ...known, folder, target: { server, session: pane.session, paneKey }, line: pane.attach };
}

function linkDownWords({ source }: Pane, core: PlaceParts['core']): string {
  const cause = core.sources.list().find(({ name }) => name === source)?.message;
  return `The link to ${source} is down, and the relay keeps trying.${cause ? ` The last try: ${cause}` : ''}`;
}

/** A far pane's folder is no path of this machine. */
function folderOf({ cwd, remote }: Pane): string | undefined {
  if (!isAbsolute(cwd)) return undefined;
  return remote ? cwd : repositoryRoot(cwd);
}

function placeOfTask(id: string, parts: PlaceParts): Place {
  const task = parts.tasks.list().find((one) => one.id === id);
  if (!task) throw new RelayError('not_found', `There is no task ${id}.`);
  const folder = task.worktree ?? undefined;
  const pane = parts.core.panes.list().find(({ uid }) => uid === task.uid);
  const ofPane = pane && placeOfPane(pane, parts);
  if (ofPane?.target) return { ...ofPane, folder: folder ?? ofPane.folder };
  const absence = pane?.status === 'detached' ? ofPane?.absence : 'Its agent does not run.';
  const known = { name: id, machine: task.workspace ?? LOCAL_SOURCE, absence };
  if (folder === undefined) return known;
  if (task.workspace === undefined) return { ...known, folder, line: `cd ${shellWord(folder)}` };
  const room = parts.workspaces.list().find(({ name }) => name === task.workspace);
  if (!room?.isRunning) return known;
  const shell = terminalCommand(room.exec, ['sh', '-c', `cd ${shellWord(folder)} && exec \${SHELL:-sh} -l`]);
  return { ...known, folder, line: loginLine(shell, parts.env) };
}

function placeOfWorkspace(name: string, { core, workspaces, env }: PlaceParts): Place {
  const { source, exec, home, isRunning } = workspaces.room(name);
  const server = core.sources.server(source);
  if (!isRunning || !server) return { name, machine: name, absence: `The workspace ${name} does not run.` };
  const socket = server.socket === undefined ? [] : ['-S', server.socket];
  const command = terminalCommand(exec, ['tmux', '-u', ...socket, 'new', '-A', '-s', SHELL_SESSION]);
  const target = { server, session: SHELL_SESSION };
  return { name, machine: name, folder: home, target, line: loginLine(command, env) };
}
