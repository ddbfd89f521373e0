import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readBytes, withFile } from '../../conversation/files.ts';
import { type Fields, parseFields } from '../../conversation/json.ts';
import { MAX_LINE_BYTES } from '../../conversation/line-transcript.ts';
import type { Call } from '../call.ts';
import type { CallLog, Slice } from './source.ts';

/** Of one agent's folder. Names are taken from the last, which for Codex are the newest. */
const MAX_ENTRIES = 50_000;
const MAX_DEPTH = 6;
/** The relay does other work between two chunks. */
const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 10;

export type FoundLog = Omit<CallLog, 'read'>;

/** The plain files whose names match, in the folder and below it. No link is followed. */
export async function findLogs(
  root: string,
  name: RegExp,
  isWanted: (path: string) => boolean,
): Promise<FoundLog[]> {
  const found: FoundLog[] = [];
  let seen = 0;
  const visit = async (folder: string, depth: number): Promise<void> => {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    for (const entry of entries.reverse()) {
      if (seen++ >= MAX_ENTRIES) return;
      const path = join(folder, entry.name);
      if (entry.isDirectory() && depth < MAX_DEPTH) await visit(path, depth + 1);
      const stats =
        entry.isFile() &&
        name.test(entry.name) &&
        isWanted(path) &&
        (await lstat(path).catch(() => undefined));
      if (!stats) continue;
      const { birthtimeMs, mtimeMs, size } = stats;
      found.push({
        key: path,
        createdAt: birthtimeMs || mtimeMs,
        modifiedAt: mtimeMs,
        version: `${size} ${mtimeMs}`,
      });
    }
  };
  await visit(root, 0);
  return found;
}

/** How one agent's lines of JSON become calls. */
export interface LineFormat<State> {
  /** A line without this text is not parsed. */
  readonly marker?: string;
  /** What is remembered from line to line. It is stored as JSON. */
  begin(path: string): State | Promise<State>;
  take(record: Fields, state: State): Call[];
}

interface LineCursor<State> {
  readonly inode: number;
  /** Always at the start of a line. */
  readonly offset: number;
  readonly state: State;
}

/** A file that grows by a line at a time. A line counts once its newline is written. */
export function lineLog<State>(found: FoundLog, format: LineFormat<State>): CallLog {
  return {
    ...found,
    read: (cursor) => readLines(found.key, format, cursor as LineCursor<State> | undefined),
  };
}

async function* readLines<State>(
  path: string,
  format: LineFormat<State>,
  stored?: LineCursor<State>,
): AsyncIterable<Slice> {
  let cursor = stored && (await fits(path, stored)) ? stored : undefined;
  const state = cursor?.state ?? (await format.begin(path));
  for (;;) {
    const offset = cursor?.offset ?? 0;
    const read = await wholeLinesAt(path, offset);
    if (!read || read.inode !== (cursor?.inode ?? read.inode)) return;
    const calls: Call[] = [];
    for (
      let start = 0, end = read.lines.indexOf(NEWLINE);
      end >= 0;
      end = read.lines.indexOf(NEWLINE, start)
    ) {
      const line = read.lines.subarray(start, end);
      if (!format.marker || line.includes(format.marker))
        calls.push(...format.take(parseFields(line.toString().trim()), state));
      start = end + 1;
    }
    cursor = { inode: read.inode, offset: read.next, state };
    yield { calls, cursor };
  }
}

/** False once the file has been replaced, cut short or written anew. */
async function fits(path: string, { inode, offset }: LineCursor<unknown>): Promise<boolean | undefined> {
  return withFile(
    path,
    async (file, { ino }) => ino === inode && (await readBytes(file, offset - 1, 1))[0] === NEWLINE,
  );
}

/** Up to the last newline of the first chunk that has one. A line that is too long is passed over. */
function wholeLinesAt(
  path: string,
  offset: number,
): Promise<{ inode: number; lines: Buffer; next: number } | undefined> {
  return withFile(path, async (file, { size, ino }) => {
    let start: Buffer[] | undefined = [];
    for (let position = offset; position < size; position += CHUNK_BYTES) {
      const chunk = await readBytes(file, position, CHUNK_BYTES);
      const end = chunk.lastIndexOf(NEWLINE) + 1;
      if (end === 0 && chunk.length < CHUNK_BYTES) return undefined;
      if (position - offset > MAX_LINE_BYTES) start = undefined;
      if (end > 0) {
        const lines = start
          ? Buffer.concat([...start, chunk.subarray(0, end)])
          : chunk.subarray(chunk.indexOf(NEWLINE) + 1, end);
        return { inode: ino, lines, next: position + end };
      }
      start?.push(chunk);
    }
    return undefined;
  });
}
