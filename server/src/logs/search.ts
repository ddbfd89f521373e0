import { setImmediate as nextTurn } from 'node:timers/promises';
import { withoutColour } from '../terminal/lines.ts';
import type { Chunk, LogStore } from './log-store.ts';

/** About half a megabyte: searched in a millisecond or two, between the relay's other work. */
const CHUNKS_A_TURN = 16;
const EXCERPT_LENGTH = 300;

export interface Match {
  readonly uid: string;
  readonly line: number;
  readonly text: string;
}

/** The lines of a text that hold `wanted`, which is in lower case. The last comes first. */
export function matchesIn({ uid, first, text }: Omit<Chunk, 'id'>, wanted: string): Match[] {
  const plain = withoutColour(text);
  if (!plain.toLowerCase().includes(wanted)) return [];
  const matches = plain.split('\n').flatMap((line, index) => {
    const at = line.toLowerCase().indexOf(wanted);
    return at < 0 ? [] : [{ uid, line: first + index, text: excerpt(line, at) }];
  });
  return matches.reverse();
}

/** Scans rather than indexes: an index of every three letters would be several times the size of the logs. */
export async function* searchStored(store: LogStore, wanted: string, uid?: string): AsyncGenerator<Match> {
  for (let last: Chunk | undefined; ; await nextTurn()) {
    const chunks = store.chunksBefore(last, uid, CHUNKS_A_TURN);
    if (chunks.length === 0) return;
    for (const chunk of chunks) yield* matchesIn(chunk, wanted);
    last = chunks.at(-1);
  }
}

function excerpt(line: string, at: number): string {
  if (line.length <= EXCERPT_LENGTH) return line;
  const start = Math.max(at - EXCERPT_LENGTH / 3, 0);
  const end = start + EXCERPT_LENGTH;
  return `${start > 0 ? '…' : ''}${line.slice(start, end)}${end < line.length ? '…' : ''}`;
}
