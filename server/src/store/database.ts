import Libsql from 'libsql';
import type { Subject } from './versions.ts';

/** libsql aborts the process when given a boolean or an object, so only these may be bound. */
export type SqlValue = string | number | null;

export const IN_MEMORY = ':memory:';

export interface DatabaseOptions {
  readonly isReadOnly?: boolean;
  /** Called whenever a statement finds the file damaged, before it throws. */
  readonly damaged?: () => void;
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
}

/** A thin, typed layer over SQLite. Statements are prepared once and take `?` parameters. */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement<unknown[]>>();
  readonly #path: string;
  readonly #damaged: (() => void) | undefined;
  #inTransaction = false;

  constructor(path: string, { isReadOnly = false, damaged }: DatabaseOptions = {}) {
    this.#path = path;
    this.#damaged = damaged;
    // libsql has no option for it.
    this.#connection = new Libsql(isReadOnly ? `file:${encodeURIComponent(path)}?mode=ro` : path);
    this.#connection.exec('PRAGMA busy_timeout = 5000');
    if (isReadOnly) return;
    this.#connection.exec(`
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
  migrate(subject: Subject, steps: readonly string[]): void {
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
    return this.#explained(() => this.#prepare(sql).run(values).changes);
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#explained(() => this.#prepare(sql).all(values) as Row[]);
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

  copyTo(path: string): void {
    this.#connection.prepare('VACUUM INTO ?').run([path]);
  }

  close(): void {
    try {
      // libsql keeps the file open until its statements are collected, and so would leave the log unmerged.
      this.#connection.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // It is read-only, damaged or full. The log stays beside the file, and is read with it.
    }
    this.#statements.clear();
    this.#connection.close();
  }

  #explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (isDamage(error)) this.#damaged?.();
      if (!/^SQLITE_(FULL|IOERR_(WRITE|SHMSIZE|FSYNC|TRUNCATE))/.test(codeOf(error))) throw error;
      const meanwhile =
        'Until there is room, questions still show, but no reply is typed and no output is stored.';
      throw new Error(`${this.#path} cannot be written: its disk is full or failing. ${meanwhile}`, {
        cause: error,
      });
    }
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

function codeOf(error: unknown): string {
  return String((error as { code?: unknown } | undefined)?.code);
}
