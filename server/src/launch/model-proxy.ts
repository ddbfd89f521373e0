import type { Pane } from '@beckon/shared/protocol/pane';

export interface ProxiedLaunch {
  readonly id: string;
  readonly agent: string;
  /** The session that it resumes. */
  readonly resumed?: string;
  /** The variables that config.yaml gives the agent. */
  readonly env: Readonly<Record<string, string>>;
  /** Where the relay is for an agent in a workspace. */
  readonly relayUrl?: string;
}

export interface ProxyHandover {
  /** Flags, for an agent whose command line is Beckon's. */
  readonly words: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Variables that the agent must not inherit. */
  readonly unset: readonly string[];
}

/** What launching needs of the API proxy. */
export interface ModelProxy {
  /** Makes the launch a key of its own, if its agent is to go through the proxy. */
  handOver(launch: ProxiedLaunch): Promise<ProxyHandover>;
  /** Called before the agent starts, and again if a relay that was restarted finds the pane. */
  opened(id: string, pane: Pane): void;
}
