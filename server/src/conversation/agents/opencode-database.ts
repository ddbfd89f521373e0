import { lstatSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import Libsql from 'libsql';
import type { SqlValue } from '../../store/database.ts';

/** One for each home in which OpenCode runs. */
const MAX_OPEN = 8;

const open = new Map<string, OpenCodeDatabase>();

/**
 * OpenCode's SQLite file, opened read-only. It is in WAL mode, where a reader holds up no writer, and each
 * query runs to its end at once, so none holds up a checkpoint either.
 */
export class OpenCodeDatabase {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement<unknown[]>>();

  private constructor(
    path: string,
    readonly inode: number,
  ) {
    this.#connection = new Libsql(`${pathToFileURL(path).href}?mode=ro`);
  }

  /**
   * Undefined when the file is gone, busy, or has other tables: the caller keeps what it had, and asks again.
   * The connection is kept, since libsql lets go of a file only once its statements are collected.
   */
  static query<Row>(path: string, sql: string, ...values: SqlValue[]): Row[] | undefined {
    try {
      const stats = lstatSync(path);
      if (!stats.isFile()) return undefined;
      if (open.get(path)?.inode !== stats.ino) OpenCodeDatabase.#close(path);
      const database = open.get(path) ?? new OpenCodeDatabase(path, stats.ino);
      open.set(path, database);
      for (const oldest of [...open.keys()].slice(0, -MAX_OPEN)) OpenCodeDatabase.#close(oldest);
      return database.#prepare(sql).all(values) as Row[];
    } catch {
      return undefined;
    }
  }

  static #close(path: string): void {
    const database = open.get(path);
    open.delete(path);
    if (database) database.#connection.close();
  }

  #prepare(sql: string): Libsql.Statement<unknown[]> {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
