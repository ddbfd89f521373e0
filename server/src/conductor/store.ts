import type { ConductorEntry, ConductorKind } from '@beckon/shared/protocol/conductor';
import type { TmuxServer } from '../core.ts';
import type { Database } from '../store/database.ts';

const MAX_ENTRIES = 5000;

const MIGRATIONS = [
  `CREATE TABLE conductor_state (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
   CREATE TABLE conductor_log (
     id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE,
     at TEXT NOT NULL, kind TEXT NOT NULL, state TEXT NOT NULL, json TEXT NOT NULL
   );`,
];

export interface Launch {
  readonly id: string;
  readonly server: TmuxServer;
  readonly at: number;
  readonly agent: string;
  readonly tokenHash: string;
  readonly uid?: string;
  /** The id of its conversation, where the agent lets that be known in advance. */
  readonly sessionId?: string;
  /** Its composer has not shown since it last asked something. */
  readonly isAsking?: boolean;
}

export interface State {
  /** The user has started it, and has not stopped it. */
  readonly isWanted?: boolean;
  readonly launch?: Launch;
  readonly lastUid?: string;
  /** Set with the first message: before that there is nothing to resume. */
  readonly session?: { readonly agent: string; readonly id: string };
  /** Ends that came soon after a launch, in a row. */
  readonly crashes?: number;
  readonly endedAt?: number;
  readonly failure?: string;
  /** The entry that was typed last, until its reply has been read. */
  readonly awaited?: { readonly id: number; readonly at: number };
  /** A prompt of the relay's that an interrupted agent has put back into its composer. */
  readonly handedBack?: string;
  /** How far its transcript has been read, and the entry that the replies there belong to. */
  readonly read?: { readonly session: string; readonly position: number; readonly about?: number };
  /** By pane or task: the state that a heartbeat has told of. */
  readonly told?: Readonly<Record<string, string>>;
  /** A hash of the policy and the permissions, as the agent last knew them. */
  readonly policy?: string;
  readonly checkedAt?: number;
}

export interface Entry extends ConductorEntry {
  /** Of a check or an ask: what is typed, less its tag. */
  readonly prompt?: string;
  /** How often typing it was refused. Each try has a reply id of its own. */
  readonly tries?: number;
  readonly requestId?: string;
  /** Of an alert: the questions and diffs of its links at the time. */
  readonly asking?: string;
}

export type NewEntry = Omit<Entry, 'id' | 'at'>;

type Row = Pick<Entry, 'id' | 'at' | 'kind' | 'state'> & { json: string };

/** The conductor's state and its log. The log's queued entries are what it has yet to be told. */
export class ConductorStore {
  readonly #database: Database;
  readonly #changed: () => void;
  #state: State;

  constructor(database: Database, changed: () => void) {
    this.#database = database;
    this.#changed = changed;
    database.migrate('conductor', MIGRATIONS);
    this.#state = JSON.parse(
      database.get<{ json: string }>('SELECT json FROM conductor_state')?.json ?? '{}',
    );
  }

  get state(): State {
    return this.#state;
  }

  update(change: State): void {
    const state = { ...this.#state, ...change };
    this.#database.run('INSERT OR REPLACE INTO conductor_state VALUES (1, ?)', JSON.stringify(state));
    this.#state = state;
    this.#changed();
  }

  /** On the disk when it returns. */
  together<Result>(work: () => Result): Result {
    return this.#database.durably(work);
  }

  /** With a `key` that is there already, it adds nothing and gives that entry. */
  add({ kind, state, ...rest }: NewEntry, key?: string): Entry {
    const known = key === undefined ? undefined : this.withKey(key);
    if (known) return known;
    const at = new Date().toISOString();
    const insert = 'INSERT INTO conductor_log (key, at, kind, state, json) VALUES (?, ?, ?, ?, ?)';
    this.#database.run(insert, key ?? null, at, kind, state, JSON.stringify(rest));
    const id = this.#database.get<{ id: number }>('SELECT last_insert_rowid() AS id')?.id ?? 0;
    this.#database.run("DELETE FROM conductor_log WHERE id <= ? AND state != 'queued'", id - MAX_ENTRIES);
    this.#changed();
    return { ...rest, id, at, kind, state };
  }

  amend(id: number, change: Partial<NewEntry>): void {
    const entry = this.find(id);
    if (!entry) return;
    const { id: _id, at: _at, kind: _kind, state, ...rest } = { ...entry, ...change };
    const update = 'UPDATE conductor_log SET state = ?, json = ? WHERE id = ?';
    this.#database.run(update, state, JSON.stringify(rest), id);
    this.#changed();
  }

  find(id: number): Entry | undefined {
    return this.#select('id = ?', id)[0];
  }

  withKey(key: string): Entry | undefined {
    return this.#select('key = ?', key)[0];
  }

  /** Oldest first. */
  queued(): Entry[] {
    return this.#select("state = 'queued' ORDER BY id");
  }

  since(time: number, kinds: readonly ConductorKind[]): Entry[] {
    const places = kinds.map(() => '?').join();
    return this.#select(`at > ? AND kind IN (${places})`, new Date(time).toISOString(), ...kinds);
  }

  /** Newest first. */
  page({ before, limit, kind }: { before?: number; limit: number; kind?: ConductorKind }): Entry[] {
    const rest = "id < ?1 AND ?2 IN (kind, '') ORDER BY id DESC LIMIT ?3";
    return this.#select(rest, before ?? Number.MAX_SAFE_INTEGER, kind ?? '', limit);
  }

  #select(condition: string, ...values: (string | number)[]): Entry[] {
    const query = `SELECT id, at, kind, state, json FROM conductor_log WHERE ${condition}`;
    return this.#database
      .all<Row>(query, ...values)
      .map(({ json, ...row }) => ({ ...JSON.parse(json), ...row }));
  }
}
