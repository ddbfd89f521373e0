import type { Stretch } from './cache/log-head.ts';
import { type Span, union, within } from './cache/spans.ts';

/** The lines of a log that are in memory. */
export class HeldLines {
  spans: readonly Span[] = [];
  private readonly lines = new Map<number, string>();

  get size(): number {
    return this.lines.size;
  }

  at(number: number): string | undefined {
    return this.lines.get(number);
  }

  add({ from, lines }: Stretch): void {
    for (const [index, line] of lines.entries()) this.lines.set(from + index, line);
    this.spans = union([...this.spans, { from, to: from + lines.length }]);
  }

  keepOnly(kept: readonly Span[]): void {
    this.spans = union(kept.flatMap((bounds) => within(this.spans, bounds)));
    for (const number of this.lines.keys()) {
      if (!this.spans.some(({ from, to }) => number >= from && number < to)) this.lines.delete(number);
    }
  }

  stretches(): Stretch[] {
    return this.spans.map(({ from, to }) => ({
      from,
      lines: Array.from({ length: to - from }, (_, index) => this.lines.get(from + index) ?? ''),
    }));
  }
}
