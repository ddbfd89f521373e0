import { type Span, union } from '../data/cache/spans.ts';

/** Numbers the lines that a view can show from zero, leaving out the stretches that it cannot. */
export class LogRows {
  readonly count: number;
  private readonly spans: readonly Span[];

  constructor(spans: readonly Span[]) {
    this.spans = union(spans);
    this.count = this.spans.reduce((sum, { from, to }) => sum + to - from, 0);
  }

  /** For a line that is left out, the row after it. */
  rowOf(line: number): number {
    return this.spans.reduce((row, { from, to }) => row + Math.max(0, Math.min(line, to) - from), 0);
  }

  lineAt(row: number): number {
    let left = Math.max(0, Math.min(row, this.count - 1));
    for (const { from, to } of this.spans) {
      if (left < to - from) return from + left;
      left -= to - from;
    }
    return 0;
  }

  /** How many lines from `first` on are left out right before this one. */
  skippedBefore(line: number, first: number): number {
    const index = this.spans.findIndex(({ from }) => from === line);
    return index < 0 ? 0 : line - (this.spans[index - 1]?.to ?? first);
  }
}
