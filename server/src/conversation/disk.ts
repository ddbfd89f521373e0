import { readFile, readlink, realpath } from 'node:fs/promises';
import { homedir, uptime } from 'node:os';
import { join } from 'node:path';
import type { SqlValue } from '../store/database.ts';
import { OpenCodeDatabase } from './agents/opencode-database.ts';
import { type FileStats, type FoundFile, namesIn, newestFirst, readBytes, withFile } from './files.ts';

export type ReadBytes = (position: number, length: number) => Promise<Buffer>;

/** The files of the machine that an agent runs on. What is missing or unreadable is empty. */
export interface Disk {
  /** Empty for this machine. */
  readonly name: string;
  /** A plain file only: no link is followed. */
  withFile<Result>(
    path: string,
    use: (read: ReadBytes, stats: FileStats) => Promise<Result>,
  ): Promise<Result | undefined>;
  namesIn(folder: string): Promise<string[]>;
  /** Those of the paths that are plain files, last written first. */
  newestFirst(paths: readonly string[]): Promise<FoundFile[]>;
  realFolder(path: string): Promise<string>;
  /** For a file of /proc, which has no size. */
  readProc(path: string): Promise<string>;
  /** Where these links lead, in any order. */
  targetsOf(links: readonly string[]): Promise<string[]>;
  /** Reads a SQLite file. Undefined when it is gone or busy, or has other tables. */
  query<Row>(path: string, sql: string, ...values: SqlValue[]): Promise<Row[] | undefined>;
  /** What an agent is taken to share with the user, where /proc does not tell. `bootedAt` is by its own clock. */
  surroundings(): Promise<{ env: NodeJS.ProcessEnv; home: string; bootedAt: number }>;
}

export const LOCAL_DISK: Disk = {
  name: '',
  withFile: (path, use) =>
    withFile(path, (file, stats) => use((position, length) => readBytes(file, position, length), stats)),
  namesIn,
  newestFirst,
  realFolder: (path) => realpath(path).catch(() => ''),
  readProc: (path) => readFile(path, 'utf8').catch(() => ''),
  targetsOf: (links) => Promise.all(links.map((link) => readlink(link).catch(() => ''))),
  query: async (path, sql, ...values) => OpenCodeDatabase.query(path, sql, ...values),
  surroundings: async () => ({ env: process.env, home: homedir(), bootedAt: Date.now() - uptime() * 1000 }),
};

export async function startOf(disk: Disk, path: string, most: number): Promise<string> {
  const bytes = await disk.withFile(path, (read, { size }) => read(0, Math.min(size, most)));
  return bytes?.toString() ?? '';
}

export async function filesIn(disk: Disk, folder: string, pattern: RegExp): Promise<FoundFile[]> {
  const names = (await disk.namesIn(folder)).filter((name) => pattern.test(name));
  return disk.newestFirst(names.map((name) => join(folder, name)));
}
