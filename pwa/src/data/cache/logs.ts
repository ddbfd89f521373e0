// A line never changes within its log, so a write adds only the lines that are missing, whoever else is writing.
import { bytesOf, linesOf, putLog, store } from './budget.ts';
import { type CachedLog, type LogHead, type Piece, readCache, type Writing } from './db.ts';
import { joinHeads, type Stretch } from './log-head.ts';
import { missing, type Span } from './spans.ts';

/** Few enough to write again when the log grows by one line. */
const PIECE_LINES = 200;

export function loadLog(uid: string): Promise<CachedLog | undefined> {
  return readCache((transaction) => transaction.objectStore('logs').get(uid));
}

/** The pieces that touch a span, with the log as the cache has it now. */
export function loadLines(
  uid: string,
  span: Span,
): Promise<{ log: CachedLog; stretches: Stretch[] } | undefined> {
  return readCache(async (transaction) => {
    const log = await transaction.objectStore('logs').get(uid);
    if (!log) return undefined;
    const read = async ({ from }: Piece) => ({
      from,
      lines: (await transaction.objectStore('lines').get([uid, from])) ?? [],
    });
    const pieces = log.pieces.filter(({ from, to }) => from < span.to && to > span.from);
    return { log, stretches: await Promise.all(pieces.map(read)) };
  });
}

/** Gives the log as it is stored now, or undefined if it could not be stored. */
export function saveLog(
  uid: string,
  heard: LogHead,
  stretches: readonly Stretch[],
): Promise<CachedLog | undefined> {
  return store(async (transaction) => {
    const known = await transaction.objectStore('logs').get(uid);
    const head = joinHeads(known?.head, heard);
    if (head.log_id !== heard.log_id) return undefined;
    const continued = known?.head.log_id === head.log_id ? known : undefined;
    if (!continued) await transaction.objectStore('lines').delete(linesOf(uid));

    const writer = new PieceWriter(transaction, uid, continued?.pieces ?? []);
    await writer.dropBefore(head.first);
    for (const { from, lines } of stretches) {
      const offered = { from: Math.max(from, head.first), to: from + lines.length };
      for (const hole of missing(offered, writer.pieces)) {
        await writer.add(hole.from, lines.slice(hole.from - from, hole.to - from));
      }
    }
    const log = { ...continued, uid, head, pieces: writer.pieces };
    await putLog(transaction, log);
    return log;
  });
}

export async function noteFetched(uid: string, fetchedAt: string): Promise<void> {
  await store(async (transaction) => {
    const log = await transaction.objectStore('logs').get(uid);
    if (log) await putLog(transaction, { ...log, fetchedAt });
  });
}

/** Changes the records of one log's lines, and keeps the list of them. */
class PieceWriter {
  pieces: readonly Piece[];
  private readonly transaction: Writing;
  private readonly uid: string;

  constructor(transaction: Writing, uid: string, pieces: readonly Piece[]) {
    this.transaction = transaction;
    this.uid = uid;
    this.pieces = pieces;
  }

  /** What the relay has let expire does not live on here. */
  async dropBefore(first: number): Promise<void> {
    if (!this.pieces.some(({ from }) => from < first)) return;
    const split = this.pieces.find(({ from, to }) => from < first && to > first);
    const rest = split ? (await this.read(split)).slice(first - split.from) : [];
    await this.transaction.objectStore('lines').delete(linesOf(this.uid, first));
    this.pieces = this.pieces.filter(({ from }) => from >= first);
    await this.add(first, rest);
  }

  async add(from: number, added: readonly string[]): Promise<void> {
    const short = this.pieces.find((piece) => piece.to === from && piece.to - piece.from < PIECE_LINES);
    const start = short?.from ?? from;
    const lines = short ? [...(await this.read(short)), ...added] : added;
    const pieces = this.pieces.filter((piece) => piece !== short);
    for (let offset = 0; offset < lines.length; offset += PIECE_LINES) {
      const part = lines.slice(offset, offset + PIECE_LINES);
      await this.transaction.objectStore('lines').put(part, [this.uid, start + offset]);
      pieces.push({ from: start + offset, to: start + offset + part.length, bytes: bytesOf(part) });
    }
    this.pieces = pieces.sort((a, b) => a.from - b.from);
  }

  private async read({ from }: Piece): Promise<string[]> {
    return (await this.transaction.objectStore('lines').get([this.uid, from])) ?? [];
  }
}
