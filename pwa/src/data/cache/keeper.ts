// Ties the cache to the link: it is filled ahead, and loses the panes that the relay no longer has.
import type { Pane } from '@beckon/shared/protocol/pane';
import { scoped } from '../base.ts';
import { access, live, relay } from '../index.ts';
import { expire, keepOnly } from './budget.ts';
import { allowCaching, isCaching, wipeCache } from './db.ts';
import { FetchAhead } from './fetch-ahead.ts';
import { fetchRecent } from './fetch-recent.ts';
import { persistQuietly } from './persistence.ts';

// The session says whether the relay keeps output at all.
const isLive = () => access.session !== undefined && live.link === 'live';
const mayFetch = () => isLive() && !document.hidden;
const ahead = new FetchAhead({ panes: () => live.panes.values(), mayFetch, fetch: fetchInTurn });
/** Undefined while the link is down. */
let listed: ReadonlySet<string> | undefined;
let appliedKeepMs: number | null | undefined;

function review(): void {
  const before = listed;
  const now = isLive() ? new Set(live.panes.keys()) : undefined;
  listed = now;
  if (!now) return;
  const keepMs = access.session?.logs_keep_ms;
  if (!before || keepMs !== appliedKeepMs) void applyKeep(keepMs);
  if (keepMs === null) return;
  if (!before || [...before].some((uid) => !now.has(uid))) void keepOnly(now);
  ahead.consider();
}

async function applyKeep(keepMs: number | null | undefined): Promise<void> {
  appliedKeepMs = keepMs;
  if (keepMs === null) return wipeCache();
  ahead.forget();
  await allowCaching();
  if (keepMs) await expire(keepMs);
  await persistQuietly();
}

/** All tabs together take one connection for this, which leaves an answer its own. */
async function fetchInTurn(pane: Pane, state: string): Promise<void> {
  if (!(await isCaching())) return;
  const whileAllowed = async <Result>(request: () => Promise<Result>) => {
    if (!mayFetch()) throw new Error('The page is hidden, or the link is down.');
    return request();
  };
  const fetch = () =>
    fetchRecent(pane, state, {
      output: (range) => whileAllowed(() => relay.output(pane.uid, range)),
      conversation: (query) => whileAllowed(() => relay.conversation(pane.uid, query)),
    });
  try {
    await (navigator.locks?.request(scoped('fetch-ahead'), fetch) ?? fetch());
  } finally {
    if (listed && !listed.has(pane.uid)) await keepOnly(listed);
  }
}

async function start(): Promise<void> {
  // A page that closed while signing out may have left its wipe undone.
  if (!access.paired && !access.pairing) await wipeCache();
  access.subscribe(review);
  live.subscribe(review);
  document.addEventListener('visibilitychange', review);
  review();
}

void start();
