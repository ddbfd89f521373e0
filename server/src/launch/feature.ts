import type { Launching, LaunchingParts } from './launching.ts';
import type { ModelProxy } from './model-proxy.ts';
import { SessionBook } from './session-book.ts';
import type { Rooms } from './site.ts';

const MIGRATIONS = [
  `CREATE TABLE agent_sessions (id TEXT PRIMARY KEY, json TEXT NOT NULL);
   CREATE TABLE launch_requests (id TEXT PRIMARY KEY, digest TEXT NOT NULL, json TEXT NOT NULL);`,
];

interface Parts extends Omit<LaunchingParts, 'sessions' | 'stopping' | 'proxy' | 'rooms'> {
  readonly warn: (message: string) => void;
}

export interface LaunchFeature {
  readonly sessions: SessionBook;
  /** The code for launching is loaded at the first call. */
  load(): Promise<Launching>;
  /** From now on, agents are launched through it. */
  useProxy(proxy: ModelProxy): void;
  /** From now on, agents can be launched in workspaces. */
  useRooms(rooms: Rooms): void;
  stop(): void;
}

export function startLaunching(parts: Parts): LaunchFeature {
  parts.database.migrate('agents', MIGRATIONS);
  const sessions = new SessionBook(parts.core, parts.database, parts.warn);
  const stopping = new AbortController();
  let loading: Promise<Launching> | undefined;
  let proxy: ModelProxy | undefined;
  let workspaces: Rooms | undefined;
  const rooms: Rooms = {
    find: (name) => workspaces?.find(name),
    ofSource: (source) => workspaces?.ofSource(source),
  };
  return {
    sessions,
    load() {
      const all = { ...parts, sessions, stopping: stopping.signal, proxy: () => proxy, rooms };
      loading ??= import('./launching.ts').then(({ openLaunching }) => openLaunching(all));
      return loading;
    },
    useProxy(given) {
      proxy = given;
    },
    useRooms(given) {
      workspaces = given;
    },
    stop() {
      stopping.abort();
      sessions.stop();
    },
  };
}
