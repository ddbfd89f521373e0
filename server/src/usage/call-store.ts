import type { Database } from '../store/database.ts';
import { type Call, type Counts, promptOf, tokensOf } from './call.ts';
import type { Days } from './days.ts';
import type { Priced, Prices } from './prices.ts';

/** The proxy notes when a call starts, and a transcript may note when it ends. */
const TWIN_WITHIN_MS = 30 * 60 * 1000;
const MAX_NAME_LENGTH = 200;
const MAX_FOLDER_LENGTH = 1000;
/** Far beyond any model's context. A larger count is damage. */
const MAX_COUNT = 1e9;

export interface CallRow {
  readonly id: string;
  /** Its id with the other witness, where the two differ. */
  readonly alias: string | null;
  readonly at: number;
  readonly ended_at: number;
  readonly day: string;
  readonly agent: string;
  readonly provider: string;
  readonly model: string;
  readonly session: string;
  readonly project: string;
  readonly folder: string;
  readonly task: string;
  readonly uid: string;
  readonly input: number;
  readonly cache_read: number;
  readonly cache_write: number;
  readonly cache_write_hour: number;
  readonly output: number;
  readonly cost: number | null;
  readonly witness: Call['witness'] | 'both';
  readonly is_whole: number;
  readonly changed_at: number;
  readonly export: 'waiting' | 'unsure' | 'sent' | 'refused' | null;
}

const COLUMNS = [
  ...(['id', 'alias', 'at', 'ended_at', 'day', 'agent', 'provider', 'model', 'session', 'project'] as const),
  ...(['folder', 'task', 'uid', 'input', 'cache_read', 'cache_write', 'cache_write_hour', 'output'] as const),
  ...(['cost', 'witness', 'is_whole', 'changed_at', 'export'] as const),
] satisfies (keyof CallRow)[];
const MARKS = COLUMNS.map((_, index) => `?${index + 1}`).join();
const INSERT = `INSERT INTO usage_calls (${COLUMNS.join()}) VALUES (${MARKS})`;
const UPDATE = `UPDATE usage_calls SET (${COLUMNS.join()}) = (${MARKS}) WHERE id = ?1`;
const TWIN = `
  SELECT * FROM usage_calls INDEXED BY usage_calls_unpaired
  WHERE witness IN ('proxy', 'nameless') AND witness = ?1 AND output = ?2 AND at BETWEEN ?3 - ?4 AND ?3 + ?4
    AND input + cache_read + cache_write = ?5
  ORDER BY session = ?6 DESC, abs(at - ?3) LIMIT 1`;

/** Holds each call once, whoever saw it and however often. */
export class CallStore {
  /** Calls from before it have been let go, so one that is seen again could not be recognised. */
  horizon = 0;
  /** Calls from then on are exported. */
  exportsFrom = Number.POSITIVE_INFINITY;
  readonly #database: Database;
  readonly #days: Days;
  readonly #prices: Prices;

  constructor(database: Database, days: Days, prices: Prices) {
    this.#database = database;
    this.#days = days;
    this.#prices = prices;
  }

  /** Gives the call as it is stored, unless the sighting added nothing. */
  add(sighting: Call): CallRow | undefined {
    // A wrong clock must not hide a call from today's budget.
    const at = Math.round(Math.min(sighting.at, Date.now()));
    const call = { ...sighting, ...soundCounts(sighting), at, id: sighting.id.slice(0, MAX_NAME_LENGTH) };
    if (!call.id || !(call.at >= this.horizon) || tokensOf(call) === 0) return undefined;
    const known =
      this.#database.get<CallRow>('SELECT * FROM usage_calls WHERE id = ?1 OR alias = ?1', call.id) ??
      this.#twinOf(call);
    const merged = known ? merge(known, this.#rowOf(call)) : this.#rowOf(call);
    if (known && COLUMNS.every((column) => merged[column] === known[column])) return undefined;
    const row = { ...merged, cost: this.#prices.costOf(pricedOf(merged)), changed_at: Date.now() };
    this.#database.run(known ? UPDATE : INSERT, ...COLUMNS.map((column) => row[column]));
    return row;
  }

  /** Gives a pane up to `most` calls of its session that have no pane yet, and says how many they were. */
  claim(uid: string, session: string, since: number, most: number): number {
    const unclaimed = "SELECT rowid FROM usage_calls WHERE uid = '' AND session = ? AND at >= ? LIMIT ?";
    const update = `UPDATE usage_calls SET uid = ? WHERE rowid IN (${unclaimed}) RETURNING 1`;
    return this.#database.all(update, uid, session, since, most).length;
  }

  /** Without a shared id, the same counts at about the same time make the same call. A row is paired once. */
  #twinOf(call: Call): CallRow | undefined {
    if (call.witness === 'transcript') return undefined;
    const other = call.witness === 'proxy' ? 'nameless' : 'proxy';
    const { output, at, session = '' } = call;
    return this.#database.get<CallRow>(TWIN, other, output, at, TWIN_WITHIN_MS, promptOf(call), session);
  }

  #rowOf(call: Call): CallRow {
    const name = (text = ''): string => text.slice(0, MAX_NAME_LENGTH);
    const { at } = call;
    return {
      id: call.id,
      alias: null,
      at,
      ended_at: Math.max(at, Math.round(call.endedAt ?? at)),
      day: this.#days.of(at),
      agent: name(call.agent),
      session: name(call.session),
      provider: name(call.provider),
      model: name(call.model),
      project: name(call.project),
      task: name(call.task),
      uid: name(call.uid),
      input: call.input,
      output: call.output,
      cache_read: call.cacheRead,
      cache_write: call.cacheWrite,
      cache_write_hour: call.cacheWriteHour ?? 0,
      folder: call.folder?.slice(0, MAX_FOLDER_LENGTH) ?? '',
      cost: null,
      witness: call.witness,
      is_whole: Number(!call.isPartial),
      changed_at: 0,
      export: at >= this.exportsFrom ? 'waiting' : null,
    };
  }
}

export function pricedOf(row: CallRow): Priced {
  const { at, provider, model, input, output } = row;
  const cache = {
    cacheRead: row.cache_read,
    cacheWrite: row.cache_write,
    cacheWriteHour: row.cache_write_hour,
  };
  return { at, provider, model, input, output, ...cache };
}

function soundCounts(counts: Counts): Counts {
  const sound = (count = 0): number => (count > 0 && count < MAX_COUNT ? Math.round(count) : 0);
  const cacheWrite = sound(counts.cacheWrite);
  return {
    input: sound(counts.input),
    output: sound(counts.output),
    cacheRead: sound(counts.cacheRead),
    cacheWrite,
    cacheWriteHour: Math.min(cacheWrite, sound(counts.cacheWriteHour)),
  };
}

/** Counts only grow, and whose call it is stays as first seen: a fork repeats its parent's calls. */
function merge(known: CallRow, seen: CallRow): CallRow {
  const isProxied = seen.witness === 'proxy';
  const isOtherWitness = known.witness !== 'both' && isProxied !== (known.witness === 'proxy');
  const growth = tokensOf(pricedOf(seen)) - tokensOf(pricedOf(known));
  // A transcript may not tell what was written to the cache.
  const counted = growth > 0 || (growth === 0 && isProxied) ? seen : known;
  const { input, cache_read, cache_write, cache_write_hour, output } = counted;
  // A pane finds its calls by the transcript's name for the session.
  const [first, second] = isOtherWitness && !isProxied ? [seen, known] : [known, seen];
  return {
    ...known,
    ...{ input, cache_read, cache_write, cache_write_hour, output },
    ...(isOtherWitness && isProxied ? { ended_at: Math.max(known.at, seen.ended_at) } : {}),
    alias: known.id === seen.id ? known.alias : seen.id,
    witness: isOtherWitness ? 'both' : known.witness,
    is_whole: Math.max(known.is_whole, seen.is_whole),
    agent: first.agent || second.agent,
    session: first.session || second.session,
    model: known.model || seen.model,
    ...(isOtherWitness ? ownersOf(known, seen) : {}),
  };
}

function ownersOf(known: CallRow, seen: CallRow): Partial<CallRow> {
  return {
    project: known.project || seen.project,
    folder: known.folder || seen.folder,
    task: known.task || seen.task,
    uid: known.uid || seen.uid,
  };
}
