import type { Output } from '@beckon/shared/protocol/output';
import type { LogHead } from './db.ts';

/** Consecutive lines of a log. */
export interface Stretch {
  readonly from: number;
  readonly lines: readonly string[];
}

export function stretchOf({ next, lines }: Output): Stretch {
  return { from: next - lines.length, lines };
}

export function headOf(output: Output, asOf: number): LogHead {
  const { log_id, first, end, gaps, screen, cols, screen_id } = output;
  return { log_id, first, end, gaps, screen, cols, screen_id, asOf, missed: 0, renewed: false };
}

/** Joins two words on a pane's log, which two requests or two tabs may bring in either order. */
export function joinHeads(known: LogHead | undefined, heard: LogHead): LogHead {
  if (!known) return heard;
  const sameLog = known.log_id === heard.log_id;
  const isLate = sameLog && known.end !== heard.end ? heard.end < known.end : isOlder(heard, known);
  const [older, newer] = isLate ? [heard, known] : [known, heard];
  if (!sameLog) return { ...newer, renewed: true };

  const first = Math.max(older.first, newer.first);
  const gaps = new Map([...older.gaps, ...newer.gaps].map((gap) => [gap.before, gap]));
  return {
    ...newer,
    first,
    gaps: [...gaps.values()].filter(({ before }) => before >= first),
    missed: first > older.end ? first - older.end : Math.max(older.missed, newer.missed),
    renewed: older.renewed || newer.renewed,
  };
}

/** A time in the future is from before the clock was set back. */
export function isOlder(heard: { asOf: number }, known: { asOf: number }): boolean {
  return heard.asOf < known.asOf && known.asOf <= Date.now();
}
