import { randomBytes } from 'node:crypto';
import type { Gap } from '@beckon/shared/protocol/output';
import type { Database } from '../store/database.ts';
import type { NewOutput } from '../terminal/journal.ts';

const SCHEMA = [
  `CREATE TABLE logs (
     uid TEXT PRIMARY KEY, log_id TEXT NOT NULL, first INTEGER NOT NULL, end INTEGER NOT NULL, bytes INTEGER NOT NULL
   );
   CREATE TABLE log_chunks (
     id INTEGER PRIMARY KEY, uid TEXT NOT NULL, first INTEGER NOT NULL, count INTEGER NOT NULL,
     at INTEGER NOT NULL, bytes INTEGER NOT NULL, text TEXT NOT NULL
   );
   CREATE UNIQUE INDEX log_chunks_by_line ON log_chunks (uid, first);
   CREATE TABLE log_gaps (uid TEXT NOT NULL, before INTEGER NOT NULL, reason TEXT NOT NULL, PRIMARY KEY (uid, before));
   CREATE TABLE log_checkpoints (uid TEXT PRIMARY KEY, state TEXT NOT NULL);`,
];

/** Lines are stored, trimmed and searched in chunks of about this size. */
const CHUNK_LENGTH = 32 * 1024;
/** A tail is trimmed by whole chunks too, so it has small ones. */
const CHUNKS_A_TAIL = 8;
/** What a chunk costs beside its text, so that many small ones count for what they take. */
const CHUNK_OVERHEAD = 100;
/** The most that one read gives, however many lines were asked for. */
const MAX_READ_LENGTH = 4 * 1024 * 1024;

export interface Extent {
  readonly log_id: string;
  readonly first: number;
  readonly end: number;
  readonly bytes: number;
}

export interface Chunk {
  readonly id: number;
  readonly uid: string;
  readonly first: number;
  readonly text: string;
}

interface ChunkSize {
  readonly id: number;
  readonly uid: string;
  readonly first: number;
  readonly count: number;
  readonly at: number;
  readonly bytes: number;
}

const SIZE_COLUMNS = 'id, uid, first, count, at, bytes';

/** The finished lines of every pane, each with the checkpoint from which its recording goes on. */
export class LogStore {
  readonly #database: Database;
  readonly #maxBytesPerPane: number;

  constructor(database: Database, maxBytesPerPane: number) {
    database.migrate('logs', SCHEMA);
    this.#database = database;
    this.#maxBytesPerPane = maxBytesPerPane;
  }

  /** Lines and checkpoint are one transaction: after a crash, no line is missing and none comes twice. */
  append(uid: string, { lines, gaps }: NewOutput, checkpoint: string | null, tailBytes = Infinity): void {
    const maxBytes = Math.min(this.#maxBytesPerPane, tailBytes);
    const database = this.#database;
    database.transaction(() => {
      if (checkpoint === null) database.run('DELETE FROM log_checkpoints WHERE uid = ?', uid);
      else database.run('INSERT OR REPLACE INTO log_checkpoints VALUES (?, ?)', uid, checkpoint);
      if (lines.length === 0 && gaps.length === 0) return;

      let { end, bytes } = this.#storedExtent(uid) ?? this.#makeLog(uid);
      for (const { before, reason } of gaps) {
        database.run('INSERT OR IGNORE INTO log_gaps VALUES (?, ?, ?)', uid, end + before, reason);
      }
      for (const chunk of inChunks(lines, Math.min(CHUNK_LENGTH, tailBytes / CHUNKS_A_TAIL))) {
        const text = chunk.join('\n');
        const size = Buffer.byteLength(text) + CHUNK_OVERHEAD;
        const insert = 'INSERT INTO log_chunks VALUES (NULL, ?, ?, ?, ?, ?, ?)';
        database.run(insert, uid, end, chunk.length, Date.now(), size, text);
        end += chunk.length;
        bytes += size;
      }
      database.run('UPDATE logs SET end = ?, bytes = ? WHERE uid = ?', end, bytes, uid);
      this.#trim(uid, bytes, maxBytes);
    });
  }

  checkpoint(uid: string): string | undefined {
    return this.#database.get<{ state: string }>('SELECT state FROM log_checkpoints WHERE uid = ?', uid)
      ?.state;
  }

  /** Makes the log if there is none. On a full disk it stands in an empty one, so that the pane can be shown. */
  extent(uid: string): Extent {
    const stored = this.#storedExtent(uid);
    try {
      return stored ?? this.#makeLog(uid);
    } catch {
      return { log_id: 'unstored', first: 0, end: 0, bytes: 0 };
    }
  }

  #storedExtent(uid: string): Extent | undefined {
    return this.#database.get<Extent>('SELECT log_id, first, end, bytes FROM logs WHERE uid = ?', uid);
  }

  #makeLog(uid: string): Extent {
    const extent = { log_id: randomBytes(8).toString('hex'), first: 0, end: 0, bytes: 0 };
    this.#database.run('INSERT INTO logs VALUES (?, ?, 0, 0, 0)', uid, extent.log_id);
    return extent;
  }

  /** The lines from `from` up to `to`, or as many of them as one read may give, counted from either end. */
  read(uid: string, from: number, to: number, keep: 'first' | 'last' = 'first'): string[] {
    const query =
      'SELECT first, text FROM log_chunks WHERE uid = ? AND first <= ? ORDER BY first DESC LIMIT 1';
    const pieces: string[][] = [];
    let [start, end, length] = [from, to, 0];
    while (start < end && length < MAX_READ_LENGTH) {
      const chunk = this.#database.get<Chunk>(query, uid, keep === 'first' ? start : end - 1);
      const lines = chunk?.text.split('\n').slice(Math.max(start - chunk.first, 0), end - chunk.first);
      if (!chunk || !lines?.length) break;
      pieces.push(lines);
      length += chunk.text.length;
      if (keep === 'first') start += lines.length;
      else end -= lines.length;
    }
    return (keep === 'first' ? pieces : pieces.reverse()).flat();
  }

  tail(uid: string, count: number): string[] {
    const { first, end } = this.extent(uid);
    return this.read(uid, Math.max(end - count, first), end, 'last');
  }

  /** The gaps before these lines, and one right after the last. */
  gaps(uid: string, from: number, to: number): Gap[] {
    const query =
      'SELECT before, reason FROM log_gaps WHERE uid = ? AND before BETWEEN ? AND ? ORDER BY before';
    return this.#database.all<Gap>(query, uid, from, to);
  }

  /** A few chunks, newest first, from those older than `after`. */
  chunksBefore(after: Chunk | undefined, uid: string | undefined, count: number): Chunk[] {
    const select = 'SELECT id, uid, first, text FROM log_chunks';
    const none = Number.MAX_SAFE_INTEGER;
    if (uid === undefined)
      return this.#database.all(`${select} WHERE id < ? ORDER BY id DESC LIMIT ?`, after?.id ?? none, count);
    return this.#database.all(
      `${select} WHERE uid = ? AND first < ? ORDER BY first DESC LIMIT ?`,
      uid,
      after?.first ?? none,
      count,
    );
  }

  /** Drops the oldest chunks, of any pane, that are from before `cutoff` or do not fit. Gives whether it is done. */
  expire(cutoff: number, maxBytesTotal: number): boolean {
    const database = this.#database;
    let total = database.get<{ bytes: number }>('SELECT total(bytes) AS bytes FROM logs')?.bytes ?? 0;
    const oldest = database.all<ChunkSize>(`SELECT ${SIZE_COLUMNS} FROM log_chunks ORDER BY id LIMIT 500`);
    return database.transaction(() => {
      for (const chunk of oldest) {
        if (chunk.at >= cutoff && total <= maxBytesTotal) return true;
        this.#drop(chunk);
        total -= chunk.bytes;
      }
      return oldest.length === 0;
    });
  }

  remove(uid: string): void {
    this.#clear('WHERE uid = ?', uid);
  }

  removeAll(): void {
    this.#clear('');
  }

  #clear(where: string, ...values: string[]): void {
    this.#database.transaction(() => {
      for (const table of ['logs', 'log_chunks', 'log_gaps', 'log_checkpoints']) {
        this.#database.run(`DELETE FROM ${table} ${where}`, ...values);
      }
    });
  }

  #trim(uid: string, bytes: number, maxBytes: number): void {
    const query = `SELECT ${SIZE_COLUMNS} FROM log_chunks WHERE uid = ? ORDER BY first LIMIT 1`;
    for (let left = bytes; left > maxBytes; ) {
      const oldest = this.#database.get<ChunkSize>(query, uid);
      if (!oldest) return;
      this.#drop(oldest);
      left -= oldest.bytes;
    }
  }

  #drop({ id, uid, first, count, bytes }: ChunkSize): void {
    this.#database.run('DELETE FROM log_chunks WHERE id = ?', id);
    this.#database.run('DELETE FROM log_gaps WHERE uid = ? AND before < ?', uid, first + count);
    this.#database.run(
      'UPDATE logs SET first = ?, bytes = bytes - ? WHERE uid = ?',
      first + count,
      bytes,
      uid,
    );
  }
}

function* inChunks(lines: readonly string[], chunkLength: number): Generator<string[]> {
  let start = 0;
  let length = 0;
  for (const [index, line] of lines.entries()) {
    length += line.length + 1;
    if (length < chunkLength && index < lines.length - 1) continue;
    yield lines.slice(start, index + 1);
    start = index + 1;
    length = 0;
  }
}
