import { plainText } from '@beckon/shared/ui/terminal/runs';
import { readCache } from './db.ts';
import type { Stretch } from './log-head.ts';
import { loadLines } from './logs.ts';

export interface Match {
  readonly uid: string;
  readonly line: number;
  readonly text: string;
}

export interface Matches {
  readonly matches: readonly Match[];
  readonly more: boolean;
}

/** As many as the app asks of the relay. */
const MAX_MATCHES = 200;
const EXCERPT_LENGTH = 300;
/** Each is a transaction of its own, between which the page draws and writes go on. */
const PIECES_A_TURN = 10;

export interface CacheQuery {
  readonly text: string;
  readonly uids: readonly string[];
  /** Lines of the one pane searched that are in memory, and so perhaps not in the cache. */
  readonly unsaved?: readonly Stretch[];
  readonly signal?: AbortSignal;
}

/** Searches as the relay does: plain text in any letter case, from the newest line back. */
export async function searchCache({ text, uids, unsaved = [], signal }: CacheQuery): Promise<Matches> {
  const sought = text.toLowerCase();
  const logs = (await readCache((transaction) => transaction.objectStore('logs').getAll())) ?? [];
  const ages = new Map(logs.map((log) => [log.uid, log.head.asOf]));
  const matches: Match[] = [];
  for (const uid of uids.toSorted((a, b) => (ages.get(b) ?? 0) - (ages.get(a) ?? 0))) {
    const byLine = new Map<number, Match>();
    const scan = ({ from, lines }: Stretch) => {
      lines.forEach((line, index) => {
        const found = excerpt(plainText(line), sought);
        if (found !== undefined) byLine.set(from + index, { uid, line: from + index, text: found });
      });
    };
    const log = logs.find((candidate) => candidate.uid === uid);
    if (log && unsaved.length === 0) scan({ from: log.head.end, lines: log.head.screen });
    for (let pieces = log?.pieces ?? []; pieces.length > 0; pieces = pieces.slice(0, -PIECES_A_TURN)) {
      if (signal?.aborted || matches.length + byLine.size > MAX_MATCHES) break;
      const turn = pieces.slice(-PIECES_A_TURN);
      const span = { from: turn[0]?.from ?? 0, to: turn.at(-1)?.to ?? 0 };
      (await loadLines(uid, span))?.stretches.forEach(scan);
    }
    unsaved.forEach(scan);
    matches.push(...[...byLine.values()].sort((a, b) => b.line - a.line));
  }
  return { matches: matches.slice(0, MAX_MATCHES), more: matches.length > MAX_MATCHES };
}

function excerpt(line: string, sought: string): string | undefined {
  const at = line.toLowerCase().indexOf(sought);
  if (at < 0) return undefined;
  const start = line.length > EXCERPT_LENGTH ? Math.max(at - EXCERPT_LENGTH / 3, 0) : 0;
  const end = start + EXCERPT_LENGTH;
  return `${start > 0 ? '…' : ''}${line.slice(start, end)}${end < line.length ? '…' : ''}`;
}
