import { type FSWatcher, watch } from 'node:fs';
import type { SourceStatus } from '@beckon/shared/protocol/pane';
import type { Source, SourceListener } from '../source.ts';
import { exclusionRule } from './exclusion.ts';
import type { ServerAddress } from './facts.ts';
import type { Leftovers } from './leftovers.ts';
import { type Client, listPanes, type PaneRow, parsePaneRow } from './listing.ts';
import { Tmux } from './tmux.ts';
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

export interface TmuxSourceOptions {
  readonly ignore: readonly string[];
  readonly spoolRoot: string;
  readonly leftovers: Leftovers;
  readonly env: NodeJS.ProcessEnv;
  readonly isProxied: (tty: string) => boolean;
  readonly warn: (message: string) => void;
}

/** Watches every pane of one tmux server, also of one that starts later. */
export class TmuxSource implements Source {
  readonly name: string;
  status: SourceStatus;
  deskActiveAt = 0;

  readonly #context: FeedContext;
  readonly #leftovers: Leftovers;
  readonly #isExcluded: (row: PaneRow) => boolean;
  readonly #feeds = new Map<string, TmuxFeed>();
  /** Feeds that are starting or ending. */
  readonly #changes = new Set<Promise<unknown>>();
  #parsed = new Map<string, PaneRow>();
  #listener: SourceListener | undefined;
  #listing: Promise<void> | undefined;
  #listAgain = false;
  #timer: NodeJS.Timeout | undefined;
  #newTerminals: FSWatcher | undefined;
  #failures = 0;
  /** How many listings in a row found nothing new. */
  #unchanged = 0;

  constructor(
    { name, socket }: ServerAddress,
    { ignore, spoolRoot, leftovers, env, isProxied, warn }: TmuxSourceOptions,
  ) {
    this.name = name;
    this.status = { name, state: 'no_server' };
    this.#leftovers = leftovers;
    this.#isExcluded = exclusionRule(ignore);
    this.#context = {
      name,
      socket,
      spoolRoot,
      isProxied,
      tmux: new Tmux(socket, env),
      urgentTmux: new Tmux(socket, env),
      listSoon: () => this.#listSoon(),
      stirred: () => this.#unchanged >= LISTINGS_TO_SLEEP && this.#wake(),
      warn: (error) => warn(`tmux server "${name}": ${(error as Error).message}`),
    };
  }

  async start(listener: SourceListener): Promise<void> {
    this.#listener = listener;
    this.#failures = FAILURES_TO_REPORT - 1;
    try {
      this.#newTerminals = watch('/dev/pts', (kind) => kind === 'rename' && this.#listSoon());
      this.#newTerminals.on('error', () => {
        this.#newTerminals?.close();
        this.#newTerminals = undefined;
      });
    } catch {
      // Only Linux has it. Elsewhere a new pane waits for the next listing.
    }
    await this.#list();
    await Promise.all(this.#changes);
  }

  async stop({ release }: { release: boolean }): Promise<number> {
    this.#listener = undefined;
    this.#newTerminals?.close();
    clearTimeout(this.#timer);
    await this.#listing;
    await Promise.all(this.#changes);
    const removed = await Promise.all([...this.#feeds.values()].map((feed) => feed.stop({ release })));
    this.#context.tmux.close();
    this.#context.urgentTmux.close();
    return removed.filter(Boolean).length;
  }

  proxyChanged(tty: string): void {
    for (const feed of this.#feeds.values()) feed.proxyChanged(tty);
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
    const atRestMs = this.#unchanged >= LISTINGS_TO_SLEEP ? LIST_ASLEEP_MS : LIST_AT_REST_MS;
    const usualMs = this.#isAtRest ? atRestMs : LIST_EVERY_MS;
    if (this.#listener)
      this.#timer = setTimeout(() => this.#list(), this.#listAgain ? LIST_SOON_MS : usualMs);
  }

  get #isAtRest(): boolean {
    if (!this.#newTerminals || this.#unchanged < LISTINGS_TO_REST) return false;
    return [...this.#feeds.values()].every((feed) => feed.isPiped);
  }

  async #list(): Promise<void> {
    this.#listAgain = false;
    this.#listing = this.#listOnce().catch((error: Error) => {
      if (++this.#failures < FAILURES_TO_REPORT) this.#listAgain = true;
      else this.#setStatus({ name: this.name, state: 'failing', message: error.message });
    });
    await this.#listing;
    this.#listing = undefined;
    this.#schedule();
  }

  async #listOnce(): Promise<void> {
    const listing = await listPanes(this.#context.tmux);
    const listener = this.#listener;
    if (!listener) return;
    const lines = listing?.rows ?? [];
    const isAsBefore = lines.length === this.#parsed.size && lines.every((line) => this.#parsed.has(line));
    this.#unchanged = listing && isAsBefore ? this.#unchanged + 1 : 0;
    this.#parsed = new Map(lines.map((line) => [line, this.#parsed.get(line) ?? parsePaneRow(line)]));
    this.#failures = 0;
    this.deskActiveAt = Math.max(0, ...(listing?.clients ?? []).map((client) => client.activeAt));
    this.#setStatus({ name: this.name, state: listing ? 'watching' : 'no_server' });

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
      this.#track(feed.close());
    }

    const { name, socket } = this.#context;
    await this.#leftovers.close(
      (owner) => owner.source === name && owner.socket === socket,
      (instance) => listener.recordingOf(instance),
    );
    listener.listed(present);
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
    this.#track(feed.start(sink, this.#leftovers.claim(row.key)));
  }

  #exclude(listener: SourceListener, key: string): void {
    const feed = this.#feeds.get(key);
    this.#feeds.delete(key);
    listener.excluded(key);
    if (feed) this.#track(feed.stop({ release: true }));
  }

  #track(change: Promise<unknown>): void {
    const tracked = change.catch(this.#context.warn).finally(() => this.#changes.delete(tracked));
    this.#changes.add(tracked);
  }

  #setStatus(status: SourceStatus): void {
    if (status.state === this.status.state && status.message === this.status.message) return;
    this.status = status;
    if (status.message) this.#context.warn(new Error(status.message));
    this.#listener?.statusChanged();
  }
}
