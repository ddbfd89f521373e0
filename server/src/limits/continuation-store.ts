import type { Continuation } from '@beckon/shared/protocol/pane';
import type { Database } from '../store/database.ts';

const MIGRATIONS = ['CREATE TABLE continuations (uid TEXT PRIMARY KEY, json TEXT NOT NULL)'];

export interface StoredContinuation extends Continuation {
  readonly uid: string;
  readonly turnId: string;
  /** Null for the owner, who cannot be revoked. */
  readonly deviceId: string | null;
}

/** At most one for each pane. They are all held in memory, since every view of a pane asks for its own. */
export class ContinuationStore {
  readonly #database: Database;
  readonly #byPane = new Map<string, StoredContinuation>();

  constructor(database: Database) {
    this.#database = database;
    database.migrate('limits', MIGRATIONS);
    for (const { uid, json } of database.all<{ uid: string; json: string }>('SELECT * FROM continuations')) {
      this.#byPane.set(uid, JSON.parse(json));
    }
  }

  all(): StoredContinuation[] {
    return [...this.#byPane.values()];
  }

  get(uid: string): StoredContinuation | undefined {
    return this.#byPane.get(uid);
  }

  save(continuation: StoredContinuation): void {
    const { uid } = continuation;
    const insert = 'INSERT OR REPLACE INTO continuations VALUES (?, ?)';
    this.#database.durably(() => this.#database.run(insert, uid, JSON.stringify(continuation)));
    this.#byPane.set(uid, continuation);
  }

  remove(uid: string): void {
    this.#database.durably(() => this.#database.run('DELETE FROM continuations WHERE uid = ?', uid));
    this.#byPane.delete(uid);
  }
}
