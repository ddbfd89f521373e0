import type { Unpushed, Workspace } from '@beckon/shared/protocol/workspaces';

/** What other features need to work in a workspace. */
export interface Room {
  readonly name: string;
  /** The `source` of its panes. */
  readonly source: string;
  /** The name of the agents' container. */
  readonly container: string;
  /** Put before a command, it runs that inside, as the agent and in its home. */
  readonly exec: readonly string[];
  /** The agent's home, which is the workspace's volume. */
  readonly home: string;
  readonly status: Workspace['status'];
  /** It runs, its containment is checked, and its secrets are in place. */
  readonly isRunning: boolean;
  /** When the container last started, by the engine's clock. The same after a restart of the relay alone. */
  readonly startedAt: string | undefined;
  /** When a process in it was last killed for want of memory. */
  readonly outOfMemoryAt: number | undefined;
}

export interface RoomEvent {
  /** `started` is also told of one that is found running as the relay starts. */
  readonly change: 'created' | 'started' | 'stopped' | 'destroyed';
  readonly room: Room;
}

/** What other features know of a workspace. Each replaces its own member, and calls `changed` when that has news. */
export interface RoomFacts {
  projects(name: string): string[];
  recycling(name: string): Workspace['recycling'];
  /** Not asked of one that has never run. */
  unpushed(room: Room): Promise<Unpushed>;
}

export interface WorkspaceApi {
  readonly facts: RoomFacts;
  list(): Room[];
  /** Throws `not_found` for an unknown name. */
  room(name: string): Room;
  /** The room, once nothing is being done to it. */
  settled(name: string): Promise<Room>;
  /** Restarts a running workspace under the status `recycling`. Resolves once it runs again, or throws. */
  restart(name: string): Promise<void>;
  /** Listens until the returned function is called. */
  subscribe(listener: (event: RoomEvent) => void): () => void;
  /** Tells the clients to fetch the workspaces again. */
  changed(): void;
}
