import type { Database } from '../../store/database.ts';
import type { Session } from './session.ts';

const SCHEMA = ['CREATE TABLE gateway_sessions (number INTEGER PRIMARY KEY, record TEXT NOT NULL)'];

export class SessionStore {
  readonly #database: Database;

  constructor(database: Database) {
    database.migrate('gateway', SCHEMA);
    this.#database = database;
  }

  /** Oldest first. */
  all(): Session[] {
    const rows = this.#database.all<{ record: string }>(
      'SELECT record FROM gateway_sessions ORDER BY number',
    );
    return rows.map(({ record }) => JSON.parse(record));
  }

  save(session: Session): void {
    const record = JSON.stringify(session, withoutSecrets);
    this.#database.run('INSERT OR REPLACE INTO gateway_sessions VALUES (?, ?)', session.number, record);
  }

  saveDurably(session: Session): void {
    this.#database.durably(() => this.save(session));
  }

  remove({ number }: Session): void {
    this.#database.run('DELETE FROM gateway_sessions WHERE number = ?', number);
  }
}

function withoutSecrets(this: { isSecret?: boolean }, key: string, value: unknown): unknown {
  return key === 'selection' && this.isSecret ? undefined : value;
}
