import type { Gap, Output } from '@beckon/shared/protocol/output';
import { allowCaching, wipeCache } from './db.ts';

export function numbered(from: number, to: number, word = 'line'): string[] {
  return Array.from({ length: to - from }, (_, index) => `${word} ${from + index}`);
}

export async function emptyCache(): Promise<void> {
  await wipeCache();
  await allowCaching();
}

/** A log whose lines say their numbers, paged as the relay pages it. */
export class StandInLog {
  id = 'log';
  first = 0;
  end: number;
  gaps: Gap[] = [];
  textOf = (number: number) => `line ${number}`;
  readonly requests: { from?: number; limit: number }[] = [];

  constructor(end: number) {
    this.end = end;
  }

  readonly read = async (range: { from?: number; limit: number }): Promise<Output> => {
    this.requests.push(range);
    const from = Math.min(Math.max(range.from ?? this.end - range.limit, this.first), this.end);
    return this.page(from, Math.min(this.end, from + range.limit));
  };

  page(from = this.end, next = this.end): Output {
    const { id, first, end, gaps } = this;
    const lines = Array.from({ length: next - from }, (_, index) => this.textOf(from + index));
    return { log_id: id, first, next, end, lines, gaps, screen: ['$'], cols: 80, screen_id: 'screen' };
  }
}
