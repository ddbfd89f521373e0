import type { Settings } from '../config/settings.ts';
import type { Core } from '../core.ts';
import { thisMachine } from '../machines/local.ts';
import { RelayError } from '../relay-error.ts';
import type { Database } from '../store/database.ts';
import { AgentPanes } from './agent-panes.ts';
import { Launchers } from './launchers.ts';
import type { ModelProxy } from './model-proxy.ts';
import { Requests } from './requests.ts';
import type { SessionBook } from './session-book.ts';
import { type Rooms, type Site, siteHere } from './site.ts';

export interface LaunchingParts {
  readonly core: Core;
  readonly database: Database;
  readonly settings: Settings;
  readonly env: NodeJS.ProcessEnv;
  readonly sessions: SessionBook;
  readonly stopping: AbortSignal;
  /** The API proxy, if it is on. */
  readonly proxy: () => ModelProxy | undefined;
  readonly rooms: Rooms;
}

/** All that it takes to launch an agent, for a task or without one. */
export interface Launching extends LaunchingParts {
  readonly launchers: Launchers;
  /** Those of this machine. */
  readonly panes: AgentPanes;
  readonly requests: Requests;
  /** Without a name, those of this machine. Throws for a workspace that does not exist. */
  panesIn(workspace: string | undefined): AgentPanes;
}

export function openLaunching(parts: LaunchingParts): Launching {
  const { core, database, settings, env, proxy, rooms } = parts;
  const here = siteHere(settings, thisMachine(env, settings.home));
  const panesAt = (site: Site) => new AgentPanes(core, site, (id, pane) => proxy()?.opened(id, pane));
  const panes = panesAt(here);
  return {
    ...parts,
    launchers: new Launchers(settings.launch, here, (launch) => proxy()?.handOver(launch)),
    panes,
    requests: new Requests(database),
    panesIn(workspace) {
      if (workspace === undefined) return panes;
      const room = rooms.find(workspace);
      if (room) return panesAt(room);
      const advice = `Make it in the Workspaces view, or with \`beckon workspace create ${workspace}\`.`;
      throw new RelayError('cannot_launch', `There is no workspace named ${workspace}. ${advice}`);
    },
  };
}
