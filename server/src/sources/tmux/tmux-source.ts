import type { SourceStatus } from '@beckon/shared/protocol/pane';
import type { Source, SourceListener } from '../source.ts';
import { exclusionRule } from './exclusion.ts';
import type { TmuxHost } from './host.ts';
import { type Client, type PaneRow, parsePaneRow } from './listing.ts';
import { type FeedContext, TmuxFeed } from './tmux-feed.ts';

const LIST_EVERY_MS = 1000;
/** Listing is most of what idle panes cost. Output and new panes announce themselves, so at rest it can wait. */
const LIST_AT_REST_MS = 2000;
const LISTINGS_TO_REST = 3;
/** After half a minute in which nothing has changed. Any output ends it. */
const LIST_ASLEEP_MS = 5000;
const LISTINGS_TO_SLEEP = 15;
/** The least time between listings, however many terminals open. */
const LIST_SOON_MS = 15;
/** One failure is no news: a server that is exiting fails once, and then is gone. */
const FAILURES_TO_REPORT = 2;

type Standing = Pick<SourceStatus, 'state' | 'message'>;

export interface TmuxSourceOptions {
  readonly ignore: readonly string[];
  readonly warn: (message: string) => void;
}

/** Watches every pane of one tmux server, also of one that starts later. */
export class TmuxSource implements Source {
  readonly name: string;
  status: SourceStatus;
  deskActiveAt = 0;

  readonly #context: FeedContext;
  readonly #host: TmuxHost;
  readonly #warn: (message: string) => void;
  readonly #isExcluded: (row: PaneRow) => boolean;
  readonly #feeds = new Map<string, TmuxFeed>();
  /** Feeds that are starting or ending. */
  readonly #changes = new Set<Promise<unknown>>();
  #parsed = new Map<string, PaneRow>();
  #listener: SourceListener | undefined;
  #listing: Promise<void> | undefined;
  #listAgain = false;
  #timer: NodeJS.Timeout | undefined;
  #failures = 0;
  /** How many listings in a row found nothing new. */
  #unchanged = 0;

  constructor(host: TmuxHost, { ignore, warn }: TmuxSourceOptions) {
    const { name } = host;
    this.name = name;
    this.#host = host;
    this.status = this.#statusOf(host.link?.absence ?? { state: 'no_server' });
    this.#isExcluded = exclusionRule(ignore);
    this.#context = {
      host,
      listSoon: () => this.#listSoon(),
      stirred: () => this.#unchanged >= LISTINGS_TO_SLEEP && this.#wake(),
      // A dropped link fails all that is under way, and is reported once, by the status.
      warn: (error) => host.link?.absence || this.#warn((error as Error).message),
    };
    this.#warn = (message) => warn(`tmux server "${name}": ${message}`);
  }

  async start(listener: SourceListener): Promise<void> {
    this.#listener = listener;
    this.#failures = FAILURES_TO_REPORT - 1;
    this.#host.open({ terminalOpened: () => this.#listSoon(), lost: () => this.#lost() });
    await this.#list();
    await Promise.all(this.#changes);
  }

  async stop({ release }: { release: boolean }): Promise<number> {
    this.#listener = undefined;
    clearTimeout(this.#timer);
    // No answer is worth waiting for, unless there are pipes to remove.
    if (!release || this.#host.link?.absence) this.#host.link?.cut();
    await this.#listing;
    await Promise.all(this.#changes);
    const removed = await Promise.all([...this.#feeds.values()].map((feed) => feed.stop({ release })));
    await this.#host.close({ release });
    return removed.filter(Boolean).length;
  }

  proxyChanged(tty: string): void {
    for (const feed of this.#feeds.values()) feed.proxyChanged(tty);
  }

  /** Does not wait out the pause after a failure. */
  async listNow(): Promise<void> {
    await this.#listing;
    clearTimeout(this.#timer);
    if (this.#listener) await (this.#listing ?? this.#list());
    await Promise.all(this.#changes);
  }

  #lost(): void {
    const absence = this.#host.link?.absence;
    if (absence && this.#listener) this.#setStatus(absence);
    if (!this.#listing) this.#schedule();
  }

  #listSoon(): void {
    if (this.#listAgain) return;
    this.#listAgain = true;
    this.#unchanged = 0;
    if (!this.#listing) this.#schedule();
  }

  /** Not at once: the output may be a question, which should not wait behind a listing. */
  #wake(): void {
    this.#unchanged = 0;
    if (!this.#listing) this.#schedule();
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    const { link, longestRestMs } = this.#host;
    const atRestMs = this.#unchanged >= LISTINGS_TO_SLEEP ? LIST_ASLEEP_MS : LIST_AT_REST_MS;
    const usualMs = Math.max(this.#isAtRest ? Math.min(atRestMs, longestRestMs) : 0, LIST_EVERY_MS);
    const waitMs = link?.absence ? link.retryInMs : this.#listAgain ? LIST_SOON_MS : usualMs;
    if (this.#listener) this.#timer = setTimeout(() => this.#list(), waitMs);
  }

  get #isAtRest(): boolean {
    return this.#unchanged >= LISTINGS_TO_REST && [...this.#feeds.values()].every((feed) => feed.isPiped);
  }

  async #list(): Promise<void> {
    this.#listAgain = false;
    this.#listing = this.#listOnce().catch((error: Error) => {
      if (this.#host.link?.absence) this.#lost();
      else if (++this.#failures < FAILURES_TO_REPORT) this.#listAgain = true;
      else this.#setStatus({ state: 'failing', message: error.message });
    });
    await this.#listing;
    this.#listing = undefined;
    this.#schedule();
  }

  async #listOnce(): Promise<void> {
    const listing = await this.#host.list();
    const listener = this.#listener;
    if (!listener) return;
    const lines = listing?.rows ?? [];
    const isAsBefore = lines.length === this.#parsed.size && lines.every((line) => this.#parsed.has(line));
    this.#unchanged = listing && isAsBefore ? this.#unchanged + 1 : 0;
    this.#parsed = new Map(lines.map((line) => [line, this.#parsed.get(line) ?? parsePaneRow(line)]));
    this.#failures = 0;
    // Another machine's word must not hold back the notifications of all the others.
    const clients = (!this.#host.link && listing?.clients) || [];
    this.deskActiveAt = Math.max(0, ...clients.map((client) => client.activeAt));
    this.#setStatus({ state: listing ? 'watching' : 'no_server' });

    const rows = [...this.#parsed.values()];
    const excluded = new Set(rows.filter(this.#isExcluded).map((row) => row.key));
    const present = new Set<string>();
    for (const row of rows) {
      if (!present.has(row.key) && !excluded.has(row.key)) this.#offer(listener, row, listing?.clients ?? []);
      present.add(row.key);
    }
    for (const key of excluded) this.#exclude(listener, key);
    for (const [key, feed] of this.#feeds) {
      if (present.has(key)) continue;
      this.#feeds.delete(key);
      this.#track(this.#close(key, feed));
    }

    await this.#host.closeLeftovers((instance) => listener.recordingOf(instance));
    listener.listed(new Set([...present].map((key) => this.#host.instanceOf(key))));
  }

  /** A feed that could not be closed is tried again at the next listing. */
  async #close(key: string, feed: TmuxFeed): Promise<void> {
    if (!(await feed.close())) this.#feeds.set(key, feed);
  }

  #offer(listener: SourceListener, row: PaneRow, clients: readonly Client[]): void {
    const known = this.#feeds.get(row.key);
    if (known) {
      known.listed(row, clients);
      return;
    }
    const feed = new TmuxFeed(this.#context, row, clients);
    const sink = listener.found(feed);
    if (!sink) return;
    this.#feeds.set(row.key, feed);
    this.#track(feed.start(sink, this.#host.claim(row.key)));
  }

  #exclude(listener: SourceListener, key: string): void {
    const feed = this.#feeds.get(key);
    this.#feeds.delete(key);
    listener.excluded(this.#host.instanceOf(key));
    if (feed) this.#track(feed.stop({ release: true }));
  }

  #track(change: Promise<unknown>): void {
    const tracked = change.catch(this.#context.warn).finally(() => this.#changes.delete(tracked));
    this.#changes.add(tracked);
  }

  #statusOf(standing: Standing): SourceStatus {
    return { name: this.name, ...standing, ...(this.#host.link && { remote: true }) };
  }

  #setStatus(standing: Standing): void {
    if (standing.state === this.status.state && standing.message === this.status.message) return;
    this.status = this.#statusOf(standing);
    if (standing.message) this.#warn(standing.message);
    this.#listener?.statusChanged();
  }
}
