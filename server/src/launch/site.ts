import type { McpServer } from '../config/launch.ts';
import type { Settings } from '../config/settings.ts';
import type { TmuxServer } from '../core.ts';
import type { Machine } from '../machines/machine.ts';
import { RelayError } from '../relay-error.ts';

/** Where agents are launched: on this machine, or in a workspace. */
export interface Site {
  readonly machine: Machine;
  /** Throws if there is none. */
  readonly server: TmuxServer;
  /** Nothing runs there, and nothing will before it is started. */
  readonly isStopped: boolean;
  /** When a process there was last killed for want of memory. */
  readonly outOfMemoryAt?: number;
  /** Where the API proxy is from there, if not at the relay's own address. */
  readonly relayUrl?: string;
  /** `beckon mcp`, as it runs there. */
  readonly askHuman: McpServer;
  /** Makes it ready for a launch, and gives the variables that every agent gets. */
  equip(): Promise<NodeJS.ProcessEnv>;
}

/** What launching needs of the workspaces. */
export interface Rooms {
  find(name: string): Site | undefined;
  /** The name of the workspace whose panes have this source. */
  ofSource(source: string): string | undefined;
}

export function siteHere({ servers, launch, home }: Settings, machine: Machine): Site {
  return {
    machine,
    get server() {
      const server = launch.source ? servers.find(({ name }) => name === launch.source) : servers[0];
      if (server) return server;
      const cause = launch.source
        ? `tasks.source in config.yaml is "${launch.source}", and no such tmux server is watched on this machine.`
        : 'The demo watches no tmux server of yours. Start the relay without --demo.';
      throw new RelayError('cannot_launch', cause);
    },
    isStopped: false,
    askHuman: { command: [process.execPath, process.argv[1] ?? 'beckon', 'mcp'], env: { BECKON_HOME: home } },
    equip: async () => ({ PATH: machine.env.PATH, BECKON_HOME: home }),
  };
}
