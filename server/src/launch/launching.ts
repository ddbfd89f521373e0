import type { Settings } from '../config/settings.ts';
import type { Core } from '../core.ts';
import type { Database } from '../store/database.ts';
import { AgentPanes } from './agent-panes.ts';
import { Launchers } from './launchers.ts';
import type { ModelProxy } from './model-proxy.ts';
import { Requests } from './requests.ts';
import type { ScriptParts } from './script.ts';
import type { SessionBook } from './session-book.ts';

export interface LaunchingParts {
  readonly core: Core;
  readonly database: Database;
  readonly settings: Settings;
  readonly env: NodeJS.ProcessEnv;
  readonly sessions: SessionBook;
  readonly stopping: AbortSignal;
  /** The API proxy, if it is on. */
  readonly proxy: () => ModelProxy | undefined;
}

/** All that it takes to launch an agent, for a task or without one. */
export interface Launching extends LaunchingParts {
  readonly launchers: Launchers;
  readonly panes: AgentPanes;
  readonly requests: Requests;
  readonly scriptEnv: ScriptParts['env'];
}

export function openLaunching(parts: LaunchingParts): Launching {
  const { core, database, settings, env, proxy } = parts;
  return {
    ...parts,
    launchers: new Launchers(settings.launch, env, settings.home, (launch) => proxy()?.handOver(launch)),
    panes: new AgentPanes(core, settings, env, (id, pane) => proxy()?.opened(id, pane)),
    requests: new Requests(database),
    scriptEnv: { PATH: env.PATH, BECKON_HOME: settings.home },
  };
}
