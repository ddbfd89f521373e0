import type { Output } from '@beckon/shared/protocol/output';
import { Store } from '@beckon/shared/ui/state/store';
import { RECENT_LINES } from './cache/budget.ts';
import type { CachedLog, LogHead } from './cache/db.ts';
import { headOf, joinHeads, type Stretch, stretchOf } from './cache/log-head.ts';
import { loadLines, loadLog, saveLog } from './cache/logs.ts';
import { missing, type Span, union, within } from './cache/spans.ts';
import { HeldLines } from './pane-lines.ts';
import { RequestQueue } from './pane-queue.ts';

export type ReadOutput = (range: { from?: number; limit: number }) => Promise<Output>;

/** Lines are loaded in steps of this many, and at least one step beyond those drawn. */
export const PAGE_LINES = 400;
/** In memory. Past it, only the end and what is around the reader stay. */
export const MAX_LINES = 10_000;
/** Output comes ten times a second, which is more often than a disk should hear of it. */
const SAVE_AFTER_MS = 1000;

/** One pane's log and screen. It holds the lines around the reader, from the cache or else from the relay. */
export class PaneLog extends Store {
  head: LogHead | undefined;
  /** Whether the relay has spoken since the link was last down. */
  current = false;
  /** Whether the cache has been asked. */
  restored = false;
  /** Whether the reader is at the end. */
  following = true;
  /** Counts changes, so that a view can tell when to draw its lines again. */
  revision = 0;
  readonly held = new HeldLines();
  private readonly uid: string;
  private readonly read: ReadOutput;
  // Two queues, so that a request on a dying link keeps no cached line waiting.
  private readonly requests = new RequestQueue(() => this.changed());
  private readonly disk = new RequestQueue(() => this.changed());
  private cached: readonly Span[] = [];
  private wanted: Span = { from: 0, to: 0 };
  private linkIsDown = false;
  private unsaved: Stretch[] = [];
  private saveTimer: number | undefined;

  constructor(uid: string, read: ReadOutput) {
    super();
    this.uid = uid;
    this.read = read;
    void this.disk.run(async () => this.restore(await loadLog(uid)));
  }

  get error(): string {
    return this.linkIsDown ? '' : this.requests.error;
  }

  get offline(): boolean {
    return this.linkIsDown;
  }

  set offline(offline: boolean) {
    if (offline === this.linkIsDown) return;
    this.linkIsDown = offline;
    if (offline) this.current = false;
    this.load();
    this.changed();
  }

  /** The finished lines that can be had: all that the relay keeps or, without it, those on this device. */
  get available(): Span[] {
    return within(this.linkIsDown ? union([...this.cached, ...this.held.spans]) : [this.bounds], this.bounds);
  }

  /** Takes an `output` event, and fetches the recent lines that it skipped. */
  take(output: Output): void {
    this.absorb(output, Date.now());
    this.load();
    this.changed();
  }

  /** Asks for the log's end, unless an event has told it by then. A stream that only stalled sends none. */
  confirm(): Promise<void> {
    return this.requests.run(async () => {
      if (this.current || this.linkIsDown) return;
      await this.fetch({ limit: 1 });
      this.load();
    });
  }

  /** Loads the lines that a view draws. */
  show({ from, to }: Span): void {
    const wanted = {
      from: (Math.floor(from / PAGE_LINES) - 1) * PAGE_LINES,
      to: (Math.ceil(to / PAGE_LINES) + 1) * PAGE_LINES,
    };
    if (wanted.from === this.wanted.from && wanted.to === this.wanted.to) return;
    this.wanted = wanted;
    this.load();
  }

  /** The lines in memory, and the screen. */
  inMemory(): Stretch[] {
    return this.head ? [...this.held.stretches(), { from: this.head.end, lines: this.head.screen }] : [];
  }

  /** Writes to the cache now what would be written in a moment. */
  async save(): Promise<void> {
    const { head, unsaved } = this;
    if (!head || this.saveTimer === undefined) return;
    this.discardUnsaved();
    const log = await saveLog(this.uid, head, unsaved);
    if (log) this.noteCached(log);
  }

  /** For a pane that is gone, whose output must not come back into the cache. */
  discardUnsaved(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    this.unsaved = [];
  }

  protected override changed(): void {
    this.revision++;
    super.changed();
  }

  private get bounds(): Span {
    return { from: this.head?.first ?? 0, to: this.head?.end ?? 0 };
  }

  private get recent(): Span {
    return { from: this.bounds.to - RECENT_LINES, to: this.bounds.to };
  }

  private restore(log: CachedLog | undefined): void {
    this.restored = true;
    if (log) this.head = this.head ? joinHeads(log.head, this.head) : log.head;
    this.noteCached(log);
    this.load();
  }

  private noteCached(log: CachedLog | undefined): void {
    this.cached = log && log.head.log_id === this.head?.log_id ? union(log.pieces) : [];
  }

  private load(): void {
    if (!this.restored) return;
    if (this.toRead()) void this.disk.run(this.readCached);
    if (this.toFetch()) void this.requests.run(this.fetchMissing);
  }

  private toRead(): Span | undefined {
    const cached = within(within(this.cached, this.bounds), this.wanted);
    return cached.flatMap((span) => missing(span, this.held.spans))[0];
  }

  private toFetch(): Span | undefined {
    if (this.linkIsDown) return undefined;
    const onDevice = [...this.cached, ...this.held.spans];
    return within([this.wanted, this.recent], this.bounds).flatMap((span) => missing(span, onDevice))[0];
  }

  private readonly readCached = async (): Promise<void> => {
    const span = this.toRead();
    if (!span) return;
    const found = await loadLines(this.uid, span);
    // Lines may have been evicted since they were listed.
    this.noteCached(found?.log);
    if (found?.log.head.log_id === this.head?.log_id) {
      for (const stretch of found?.stretches ?? []) this.hold(stretch);
    }
    if (this.toRead()?.from === span.from) this.cached = [];
    this.load();
  };

  private readonly fetchMissing = async (): Promise<void> => {
    const span = this.toFetch();
    if (!span) return;
    const output = await this.fetch({ from: span.from, limit: span.to - span.from });
    if (output.lines.length > 0 || this.toFetch()?.from !== span.from) this.load();
  };

  private async fetch(range: Parameters<ReadOutput>[0]): Promise<Output> {
    // An event that comes meanwhile may be the newer of the two.
    const askedAt = Date.now() - 1;
    const output = await this.read(range);
    this.absorb(output, askedAt);
    return output;
  }

  private absorb(output: Output, asOf: number): void {
    const before = this.head;
    this.head = joinHeads(before, headOf(output, asOf));
    if (this.head.log_id !== output.log_id) return;
    if (before && before.log_id !== output.log_id) this.startOver();
    this.current = !this.linkIsDown;
    if (output.lines.length > 0) {
      this.hold(stretchOf(output));
      this.unsaved.push(stretchOf(output));
    }
    this.saveTimer ??= window.setTimeout(() => this.save(), SAVE_AFTER_MS);
  }

  private startOver(): void {
    this.held.keepOnly([]);
    this.cached = [];
    this.unsaved = [];
    this.following = true;
  }

  private hold(stretch: Stretch): void {
    this.held.add(stretch);
    if (this.held.size > MAX_LINES) this.held.keepOnly([this.wanted, this.recent]);
  }
}
