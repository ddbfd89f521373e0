import { messageOf } from '@beckon/shared/client/errors';
import type { Gap, Output } from '@beckon/shared/protocol/output';
import { Store } from './store.ts';

export type ReadOutput = (range: { from?: number; limit: number }) => Promise<Output>;

export const PAGE_LINES = 400;
/** As many as a phone lays out without a stutter. The rest stays a request away. */
export const MAX_LINES = 2000;

/** An unbroken stretch of one pane's log, and its live screen. */
export class PaneLog extends Store {
  /** The number of `lines[0]`. */
  start = 0;
  lines: readonly string[] = [];
  gaps: readonly Gap[] = [];
  /** The newest word on the log's bounds and the screen. */
  latest: Output | undefined;
  error = '';
  /** Whether the reader is at the end. If not, no line is taken away to make room for a new one. */
  following = true;
  private readonly read: ReadOutput;
  private logId: string | undefined;
  private work: Promise<void> = Promise.resolve();
  private syncQueued = false;

  constructor(read: ReadOutput) {
    super();
    this.read = read;
  }

  get loaded(): boolean {
    return this.logId !== undefined;
  }

  /** The number of the line after those held. */
  get next(): number {
    return this.start + this.lines.length;
  }

  get above(): number {
    return Math.max(0, this.start - (this.latest?.first ?? 0));
  }

  get below(): number {
    return Math.max(0, (this.latest?.end ?? 0) - this.next);
  }

  /** Takes an `output` event, and fetches whatever it skipped. */
  take(output: Output): void {
    this.latest = output;
    const sameLog = output.log_id === this.logId;
    if (sameLog && this.hasRoom) this.append(output);
    if (!sameLog || (this.below > 0 && this.hasRoom)) this.sync();
    this.changed();
  }

  /** Goes to the end and stays with it. */
  follow(): Promise<void> {
    this.following = true;
    return this.sync();
  }

  earlier(): Promise<void> {
    this.following = false;
    return this.inTurn(async () => {
      const page = await this.fetchRange(Math.max(0, this.start - PAGE_LINES), this.start);
      if (page.log_id !== this.logId || page.next !== this.start) return;
      this.start -= page.lines.length;
      this.lines = [...page.lines, ...this.lines].slice(0, MAX_LINES);
      this.keepGaps(page.gaps);
    });
  }

  later(): Promise<void> {
    return this.inTurn(async () =>
      this.continueWith(await this.fetch({ from: this.next, limit: PAGE_LINES })),
    );
  }

  /** Makes sure that a line is held. */
  around(line: number): Promise<void> {
    this.following = false;
    return this.inTurn(async () => {
      const onScreen = line >= this.next && this.below === 0;
      if (this.loaded && line >= this.start && (line < this.next || onScreen)) return;
      const from = Math.max(0, line - PAGE_LINES / 2);
      this.replaceWith(await this.fetchRange(from, from + PAGE_LINES));
    });
  }

  private get hasRoom(): boolean {
    return this.following || this.lines.length + this.below <= MAX_LINES;
  }

  private sync(): Promise<void> {
    if (this.syncQueued) return this.work;
    this.syncQueued = true;
    return this.inTurn(async () => {
      this.syncQueued = false;
      if (!this.loaded || this.latest?.log_id !== this.logId || (this.following && this.below > MAX_LINES)) {
        this.replaceWith(await this.fetch({ limit: PAGE_LINES }));
      } else if (this.below > 0 && this.hasRoom) {
        const before = this.next;
        this.continueWith(await this.fetch({ from: before, limit: MAX_LINES }));
        if (this.next === before) return;
      }
      if (this.below > 0 && this.hasRoom) void this.sync();
    });
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.work = this.work.then(async () => {
      try {
        await step();
        this.error = '';
      } catch (error) {
        this.error = messageOf(error);
      }
      this.changed();
    });
    return this.work;
  }

  private async fetch(range: { from?: number; limit: number }): Promise<Output> {
    const before = this.latest;
    const output = await this.read(range);
    // An event that came meanwhile may be the newer of the two.
    if (this.latest === before) this.latest = output;
    return output;
  }

  /** The relay sends fewer lines than asked when they are long, and later ones when the first have expired. */
  private async fetchRange(from: number, to: number): Promise<Output> {
    let whole = await this.fetch({ from, limit: Math.max(1, to - from) });
    while (whole.next < Math.min(to, whole.end)) {
      const page = await this.fetch({ from: whole.next, limit: to - whole.next });
      if (page.lines.length === 0 || page.next - page.lines.length !== whole.next) break;
      whole = { ...page, lines: [...whole.lines, ...page.lines], gaps: [...whole.gaps, ...page.gaps] };
    }
    const excess = whole.next - to;
    if (excess <= 0 || excess > whole.lines.length) return whole;
    return { ...whole, next: to, lines: whole.lines.slice(0, -excess) };
  }

  private continueWith(page: Output): void {
    const joins = page.log_id === this.logId && page.next - page.lines.length <= this.next;
    if (joins) this.append(page);
    else this.replaceWith(page);
  }

  private append(output: Output): void {
    const overlap = this.next - (output.next - output.lines.length);
    if (overlap < 0) return;
    const lines = [...this.lines, ...output.lines.slice(overlap)];
    const dropped = Math.max(0, lines.length - MAX_LINES);
    this.lines = lines.slice(dropped);
    this.start += dropped;
    this.keepGaps(output.gaps);
  }

  private replaceWith(page: Output): void {
    this.logId = page.log_id;
    this.start = page.next - page.lines.length;
    this.lines = page.lines;
    this.gaps = [];
    this.keepGaps(page.gaps);
  }

  private keepGaps(added: readonly Gap[]): void {
    const byLine = new Map([...this.gaps, ...added].map((gap) => [gap.before, gap]));
    this.gaps = [...byLine.values()].filter(({ before }) => before >= this.start && before <= this.next);
  }
}
