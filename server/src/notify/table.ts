import type { Database } from '../store/database.ts';

const TABLES = ['notify_matters', 'notify_snoozes', 'notify_devices'] as const;
const MIGRATIONS = [
  TABLES.map((name) => `CREATE TABLE ${name} (key TEXT PRIMARY KEY, json TEXT NOT NULL);`).join('\n'),
];

/** A few records, all held in memory and written through. */
export class Table<Value> {
  readonly #database: Database;
  readonly #name: string;
  readonly #warn: (message: string) => void;
  readonly #values = new Map<string, Value>();

  constructor(database: Database, name: (typeof TABLES)[number], warn: (message: string) => void) {
    this.#database = database;
    this.#name = name;
    this.#warn = warn;
    database.migrate('notify', MIGRATIONS);
    for (const { key, json } of database.all<{ key: string; json: string }>(`SELECT * FROM ${name}`)) {
      this.#values.set(key, JSON.parse(json));
    }
  }

  entries(): [string, Value][] {
    return [...this.#values];
  }

  get(key: string): Value | undefined {
    return this.#values.get(key);
  }

  set(key: string, value: Value): void {
    this.#values.set(key, value);
    this.#write(`INSERT OR REPLACE INTO ${this.#name} VALUES (?, ?)`, key, JSON.stringify(value));
  }

  delete(key: string): void {
    if (this.#values.delete(key)) this.#write(`DELETE FROM ${this.#name} WHERE key = ?`, key);
  }

  #write(sql: string, ...values: string[]): void {
    try {
      this.#database.run(sql, ...values);
    } catch (error) {
      // A full disk must not keep a question from buzzing.
      this.#warn(`the state of notifications could not be stored: ${(error as Error).message}`);
    }
  }
}
