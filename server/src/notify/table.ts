import type { Database } from '../store/database.ts';

/** Each subject's tables, as its first migration step makes them. */
const TABLES = {
  notify: ['notify_matters', 'notify_snoozes', 'notify_devices'],
  bulletins: ['bulletins'],
  chats: ['chat_links', 'chat_cards', 'chat_updates'],
} as const;

type Subject = keyof typeof TABLES;
type Name = (typeof TABLES)[Subject][number];

/** A few records, all held in memory and written through. */
export class Table<Value> {
  readonly #database: Database;
  readonly #name: string;
  readonly #warn: (message: string) => void;
  readonly #values = new Map<string, Value>();

  constructor(database: Database, name: Name, warn: (message: string) => void) {
    this.#database = database;
    this.#name = name;
    this.#warn = warn;
    migrate(database, name);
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

function migrate(database: Database, name: Name): void {
  for (const [subject, names] of Object.entries<readonly Name[]>(TABLES)) {
    if (!names.includes(name)) continue;
    const creations = names.map((one) => `CREATE TABLE ${one} (key TEXT PRIMARY KEY, json TEXT NOT NULL);`);
    database.migrate(subject as Subject, [creations.join('\n')]);
  }
}
