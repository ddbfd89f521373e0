import type { Launching, LaunchingParts } from './launching.ts';
import type { ModelProxy } from './model-proxy.ts';
import { SessionBook } from './session-book.ts';

const MIGRATIONS = [
  `CREATE TABLE agent_sessions (id TEXT PRIMARY KEY, json TEXT NOT NULL);
   CREATE TABLE launch_requests (id TEXT PRIMARY KEY, digest TEXT NOT NULL, json TEXT NOT NULL);`,
];

interface Parts extends Omit<LaunchingParts, 'sessions' | 'stopping' | 'proxy'> {
  readonly warn: (message: string) => void;
}

export interface LaunchFeature {
  readonly sessions: SessionBook;
  /** The code for launching is loaded at the first call. */
  load(): Promise<Launching>;
  /** From now on, agents are launched through it. */
  useProxy(proxy: ModelProxy): void;
  stop(): void;
}

export function startLaunching(parts: Parts): LaunchFeature {
  parts.database.migrate('agents', MIGRATIONS);
  const sessions = new SessionBook(parts.core, parts.database, parts.warn);
  const stopping = new AbortController();
  let loading: Promise<Launching> | undefined;
  let proxy: ModelProxy | undefined;
  return {
    sessions,
    load() {
      const all = { ...parts, sessions, stopping: stopping.signal, proxy: () => proxy };
      loading ??= import('./launching.ts').then(({ openLaunching }) => openLaunching(all));
      return loading;
    },
    useProxy(given) {
      proxy = given;
    },
    stop() {
      stopping.abort();
      sessions.stop();
    },
  };
}
