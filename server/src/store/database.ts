import Libsql from 'libsql';

/** libsql aborts the process when given a boolean or an object, so only these may be bound. */
export type SqlValue = string | number | null;

export const IN_MEMORY = ':memory:';

/** A thin, typed layer over SQLite. Statements are prepared once and take `?` parameters. */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement<unknown[]>>();
  #inTransaction = false;

  constructor(path: string) {
    this.#connection = new Libsql(path);
    this.#connection.exec(`
      PRAGMA busy_timeout = 5000;
      PRAGMA auto_vacuum = INCREMENTAL;
      PRAGMA journal_mode = WAL;
      PRAGMA journal_size_limit = 8388608;
      PRAGMA synchronous = NORMAL;
      CREATE TABLE IF NOT EXISTS schema_versions (subject TEXT PRIMARY KEY, version INTEGER NOT NULL);
    `);
  }

  /**
   * Brings one subject's tables up to date. `steps` only ever grows: its length is the schema's version.
   * Each subject keeps its own, so a feature that is not loaded leaves its tables alone.
   */
  migrate(subject: string, steps: readonly string[]): void {
    const stored = this.get<{ version: number }>(
      'SELECT version FROM schema_versions WHERE subject = ?',
      subject,
    );
    const version = stored?.version ?? 0;
    if (version > steps.length) {
      throw new Error(
        `The database was written by a newer Beckon (its "${subject}" tables). Upgrade Beckon.`,
      );
    }
    if (version === steps.length) return;
    this.transaction(() => {
      for (const step of steps.slice(version)) this.#connection.exec(step);
      this.run('INSERT OR REPLACE INTO schema_versions VALUES (?, ?)', subject, steps.length);
    });
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return this.#prepare(sql).run(values).changes;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql).all(values) as Row[];
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** A call inside another joins it. */
  transaction<Result>(work: () => Result): Result {
    if (this.#inTransaction) return work();
    this.run('BEGIN IMMEDIATE');
    this.#inTransaction = true;
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      if (this.#connection.inTransaction) this.run('ROLLBACK');
      throw error;
    } finally {
      this.#inTransaction = false;
    }
  }

  /** A transaction that is on the disk when it returns. Others survive a crash, but not a power cut. */
  durably<Result>(work: () => Result): Result {
    this.#connection.exec('PRAGMA synchronous = FULL');
    try {
      return this.transaction(work);
    } finally {
      this.#connection.exec('PRAGMA synchronous = NORMAL');
    }
  }

  /** Hands the space of deleted rows back to the file system. */
  shrink(): void {
    this.all('PRAGMA incremental_vacuum');
  }

  close(): void {
    this.#statements.clear();
    this.#connection.close();
  }

  #prepare(sql: string): Libsql.Statement<unknown[]> {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#connection.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
