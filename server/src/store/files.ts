// What is done to a database file as a whole: checking it, copying it, and saving what a damaged one still holds.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Database, isDamage } from './database.ts';
import { SCHEMA_VERSIONS } from './versions.ts';

/** The last marks a database that was found damaged while in use. */
const COMPANIONS = ['', '-wal', '-shm', '-damaged'];
/** These describe one another, so they are kept together or not at all. */
const LOG_TABLES = ['logs', 'log_chunks', 'log_gaps'];
/** The ids of open questions and turns, and messages and answers that wait to be delivered. */
const LIVE_TABLES = ['log_checkpoints', 'continuations', 'gateway_sessions'];

interface SchemaEntry {
  readonly type: string;
  readonly name: string;
  readonly sql: string;
}

/** Throws, having written nothing, if a later release has written to this database. */
export function refuseIfNewer(path: string, name = path): void {
  if (!existsSync(path)) return;
  const known: Record<string, number> = SCHEMA_VERSIONS;
  const stored = reading(path, (database) =>
    hasTable(database, 'schema_versions')
      ? database.all<{ subject: string; version: number }>('SELECT * FROM schema_versions')
      : [],
  );
  const newer = stored.find(({ subject, version }) => version > (known[subject] ?? 0));
  if (!newer) return;
  throw new Error(
    `${name} was written by a newer Beckon (its "${newer.subject}" tables), and is left as it is. ` +
      'Upgrade Beckon, or restore a backup that this release made.',
  );
}

/** `exceptLogs` leaves out the one large table, whose damage shows soon enough when it is read. */
export function isSound(path: string, { exceptLogs = false } = {}): boolean {
  const check = (database: Database): boolean => {
    const tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'log_chunks'";
    const parts = exceptLogs
      ? database.all<{ name: string }>(tables).map(({ name }) => `(${quoted(name)})`)
      : [''];
    return parts.every(
      (part) => database.get<{ quick_check: string }>(`PRAGMA quick_check${part}`)?.quick_check === 'ok',
    );
  };
  try {
    return reading(path, check);
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  }
}

/** The copy is of one moment, also while a relay writes. */
export function copyDatabase(path: string, target: string): void {
  reading(path, (database) => database.copyTo(target));
}

/** With the files that belong to it. */
export function moveDatabase(path: string, folder: string): void {
  for (const file of COMPANIONS.map((suffix) => path + suffix).filter(existsSync)) {
    renameSync(file, join(folder, basename(file)));
  }
}

/**
 * For a database that lacks the latest replies. A client may send one of those again, and nothing would know it
 * for a repeat. So every question and turn gets a new id, and it is refused.
 */
export function forgetWhatWasOpen(path: string): void {
  const database = new Database(path);
  try {
    for (const table of LIVE_TABLES) if (hasTable(database, table)) database.run(`DELETE FROM ${table}`);
  } finally {
    database.close();
  }
}

/** Copies each table that can be read whole into a new database. Gives the names of the others, or undefined for all. */
export function salvage(damaged: string, target: string): string[] | undefined {
  const database = new Database(target);
  let lost: string[] | undefined;
  try {
    database.run('ATTACH ? AS damaged', damaged);
    lost = copyTables(database);
  } catch (error) {
    if (!isDamage(error)) throw error;
  } finally {
    database.close();
  }
  if (lost) forgetWhatWasOpen(target);
  else for (const suffix of COMPANIONS) rmSync(target + suffix, { force: true });
  return lost;
}

function copyTables(database: Database): string[] {
  const schema = database.all<SchemaEntry>(
    "SELECT type, name, sql FROM damaged.sqlite_master WHERE name NOT LIKE 'sqlite_%' AND name != 'schema_versions'",
  );
  database.run('INSERT INTO main.schema_versions SELECT * FROM damaged.schema_versions');
  const tables = schema.filter(({ type }) => type === 'table');
  for (const { sql } of [...tables, ...schema.filter(({ type }) => type === 'index')]) database.run(sql);

  const lost = tables.map(({ name }) => name).filter((name) => !copyRows(database, name));
  if (!lost.some((name) => LOG_TABLES.includes(name))) return lost;
  for (const name of LOG_TABLES) database.run(`DELETE FROM main.${name}`);
  return [...new Set([...lost, ...LOG_TABLES])];
}

function copyRows(database: Database, table: string): boolean {
  try {
    // Without a condition, SQLite would copy the indexes as they are, damaged or not.
    database.run(
      `INSERT INTO main.${quoted(table)} SELECT * FROM damaged.${quoted(table)} NOT INDEXED WHERE true`,
    );
    return true;
  } catch (error) {
    const isNonsense = (error as { code?: string }).code?.startsWith('SQLITE_CONSTRAINT');
    if (isDamage(error) || isNonsense) return false;
    throw error;
  }
}

function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

function hasTable(database: Database, name: string): boolean {
  return database.get('SELECT 1 FROM sqlite_master WHERE name = ?', name) !== undefined;
}

export function reading<Result>(path: string, work: (database: Database) => Result): Result {
  const database = new Database(path, { isReadOnly: true });
  try {
    return work(database);
  } finally {
    database.close();
  }
}
