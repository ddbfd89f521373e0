import type { Database } from '../store/database.ts';

/** What usage remembers beside the calls: how far a transcript is read, which alerts were given. */
export class Notes {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  get<Value>(key: string): Value | undefined {
    const row = this.#database.get<{ json: string }>('SELECT json FROM usage_notes WHERE key = ?', key);
    return row && JSON.parse(row.json);
  }

  set(key: string, value: unknown): void {
    const insert = 'INSERT OR REPLACE INTO usage_notes VALUES (?, ?, ?)';
    this.#database.run(insert, key, Date.now(), JSON.stringify(value));
  }

  remove(key: string): void {
    this.#database.run('DELETE FROM usage_notes WHERE key = ?', key);
  }
}
