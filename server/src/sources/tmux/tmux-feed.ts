import type { Reading } from '../../detect/reading.ts';
import { screenFromRows } from '../../terminal/capture.ts';
import {
  ENDED_UNSEEN,
  type Feed,
  type Glance,
  type PaneFacts,
  type Position,
  type Sight,
  type Sink,
} from '../source.ts';
import { type Capture, type CaptureOptions, capturePane } from './capture.ts';
import type { PanePipe, PaneSpool, PaneTty, TmuxHost } from './host.ts';
import type { Client, PaneRow } from './listing.ts';
import { closePipe, openPipe } from './pipe.ts';
import type { Tmux } from './tmux.ts';
import { typeGuarded } from './typing.ts';

/** What a poll takes first. Usually the log's end is within it. */
const POLL_HISTORY_ROWS = 300;
/** `pipe-pane -o` closes our pipe and opens none. Piping again at once would never let the user's own start. */
const YIELD_PIPE_MS = 60_000;
/** A writer that died, perhaps on a full disk, is not replaced in a tight loop. */
const RETRY_PIPE_MS = 2000;

/** One question must have one card, or it could be answered through both. */
const PROXIED: Reading = { agent: null, status: 'running', summary: 'Shown as a session of `beckon run`' };

export interface FeedContext {
  readonly host: TmuxHost;
  listSoon(): void;
  /** A pane has printed something. */
  stirred(): void;
  warn(error: unknown): void;
}

/** One tmux pane: piped into a spool where it can be, and polled where someone else's pipe is in the way. */
export class TmuxFeed implements Feed {
  facts: PaneFacts;

  readonly #context: FeedContext;
  readonly #host: TmuxHost;
  readonly #tty: PaneTty;
  #row: PaneRow;
  #sink: Sink | undefined;
  #pipe: PanePipe | undefined;
  #pipeNotBefore = 0;
  #polled: { at: number; row: PaneRow; historySize: number } | undefined;
  #windowActiveAt: number;
  /** Changes of pipe, one after another. */
  #work: Promise<unknown> = Promise.resolve();
  #busy = false;

  constructor(context: FeedContext, row: PaneRow, clients: readonly Client[]) {
    this.#context = context;
    this.#host = context.host;
    this.#tty = context.host.watchTty(() => this.#sink?.readAgain());
    this.#row = row;
    this.#windowActiveAt = row.windowActiveAt;
    this.facts = context.host.factsOf(row, clients);
  }

  get isPiped(): boolean {
    return this.#pipe !== undefined;
  }

  /** `leftovers` are the pane's spools from earlier runs. */
  start(sink: Sink, leftovers: readonly PaneSpool[]): Promise<void> {
    this.#sink = sink;
    return this.#inTurn(async () => {
      for (const spool of leftovers) {
        const pipe = this.#host.resume(spool, sink);
        if (pipe) this.#follow(pipe);
        else await closePipe(this.#host.tmux, spool).finally(() => spool.remove());
      }
      // If the link drops just now, the output is fetched when it is back.
      await this.#pipe?.fetch?.().catch(() => {});
      if (this.#pipe && !this.#hasLostPipe()) sink.ready();
      else await this.#record();
    });
  }

  /** Takes the pane's row of a new listing. */
  listed(row: PaneRow, clients: readonly Client[]): void {
    // Where the file system gives no events, this is what makes the spool be read.
    if (row.windowActiveAt !== this.#row.windowActiveAt) this.drain();
    this.#learn(row, clients);
    this.#sink?.tick();
    if (!this.#busy && (!this.#pipe || this.#hasLostPipe())) void this.#inTurn(() => this.#record());
  }

  /** The pane is gone. Gives false if the rest of its output is out of reach for now. */
  async close(): Promise<boolean> {
    await this.#inTurn(async () => {
      const spool = this.#pipe?.spool;
      await this.#finishPipe();
      // Its machine or container went down, perhaps with the spool.
      if (this.#host.link && spool?.writerState() === 'died') this.#sink?.gap(ENDED_UNSEEN);
      this.#sink?.closed();
      this.#sink = undefined;
    });
    return this.#sink === undefined;
  }

  /** Stops watching. Gives whether a pipe was removed. */
  async stop({ release }: { release: boolean }): Promise<boolean> {
    let removed = false;
    await this.#inTurn(async () => {
      if (release && this.#pipe) {
        removed = await closePipe(this.#host.tmux, this.#pipe.spool);
        await this.#finishPipe();
      }
    });
    this.#sink?.store();
    this.#pipe?.leave();
    this.#pipe = undefined;
    this.#sink = undefined;
    return removed;
  }

  drain(): boolean {
    return this.#busy || (this.#pipe?.drain() ?? true);
  }

  consumed(position: Position): void {
    this.#pipe?.consumed(position);
  }

  glance(): Glance {
    return { ...this.#tty.glance(this.#row), told: this.#told };
  }

  branchOf(folder: string): Promise<string | null> | undefined {
    return this.#host.branchOf?.(folder);
  }

  proxyChanged(tty: string): void {
    if (tty === this.#row.tty) this.#sink?.factsChanged();
  }

  async inspect(): Promise<Sight | undefined> {
    const tmux = this.#host.urgentTmux;
    const [tty, capture] = await Promise.all([
      this.#tty.inspect(this.#row),
      this.#capture(tmux),
      this.#pipe?.fetch?.(),
    ]);
    if (!capture || capture.row.dead) {
      this.#context.listSoon();
      return undefined;
    }
    return {
      ...tty,
      told: this.#told,
      facts: this.facts,
      // Once the writer is gone the model falls behind, and only a snapshot with history may mend that.
      streamed: this.#pipe !== undefined && !this.#hasLostPipe(),
      terminal: { state: capture.terminal, screen: screenFromRows(capture.terminal.picture) },
      rowsAbove: capture.pane.historySize,
      inputDisabled: capture.pane.inputOff === 1 ? 'Input to this pane is switched off in tmux.' : undefined,
      type: (keystrokes, guard) => typeGuarded(tmux, capture, keystrokes, guard),
    };
  }

  get #told(): Reading | undefined {
    return this.#host.isProxied(this.#row.tty) ? PROXIED : undefined;
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#work.then(async () => {
      this.#busy = true;
      await work().catch(this.#context.warn);
      this.#busy = false;
    });
    this.#work = done;
    return done;
  }

  #hasLostPipe(): boolean {
    const state = this.#pipe?.spool.writerState();
    return state === 'closed' || state === 'died' || !this.#row.piped;
  }

  /** Brings a pane without a working pipe up to date, and pipes it if it can. */
  async #record(): Promise<void> {
    if (this.#pipe) {
      await this.#pipe.spool.refresh?.();
      const state = this.#pipe.spool.writerState();
      const wasTaken = state === 'closed';
      if (state === 'died')
        this.#context.warn(new Error("a pipe's writer was killed or could not write, and is replaced"));
      await closePipe(this.#host.tmux, this.#pipe.spool);
      await this.#finishPipe();
      this.#pipeNotBefore = performance.now() + (wasTaken ? YIELD_PIPE_MS : RETRY_PIPE_MS);
    }
    const { piped, dead } = this.#row;
    const justStarted = this.#polled === undefined;
    if (!dead && (!piped || justStarted) && performance.now() >= this.#pipeNotBefore) await this.#adopt();
    else if (this.#mayHaveChanged()) await this.#poll();
  }

  #mayHaveChanged(): boolean {
    if (!this.#polled) return true;
    const { at, row } = this.#polled;
    const now = this.#row;
    const wasActive = now.windowActiveAt !== row.windowActiveAt || (now.windowActiveAt + 1) * 1000 > at;
    return wasActive || now.cols !== row.cols || now.rows !== row.rows;
  }

  /** Snapshot and pipe are one tmux command, so no line is in both or in neither. */
  async #adopt(): Promise<void> {
    const { tmux, maxHistoryRows } = this.#host;
    this.#pipeNotBefore = performance.now() + RETRY_PIPE_MS;
    const spool = await this.#host.createSpool(this.#row.key);
    try {
      const also = openPipe(this.#row.key, spool);
      const capture = await this.#capture(tmux, { historyRows: maxHistoryRows, also });
      if (!capture || !this.#sink) return;
      const opened = !capture.row.piped && !capture.row.dead;
      this.#deliver(capture, opened ? { stream: spool.name, segment: 0, offset: 0 } : undefined);
      if (!opened) return;
      this.#row = { ...this.#row, piped: true };
      this.#polled = undefined;
      this.#follow(this.#host.resume(spool, this.#sink));
    } finally {
      // A writer whose folder is gone ends, which closes its pipe.
      if (!this.#pipe) spool.remove();
    }
  }

  async #poll(): Promise<void> {
    for (const historyRows of [POLL_HISTORY_ROWS, this.#host.maxHistoryRows]) {
      const capture = await this.#capture(this.#host.tmux, { historyRows });
      if (!capture || this.#deliver(capture, undefined)) return;
    }
  }

  #deliver({ snapshot, pane, row, at, historyRows }: Capture, from: Position | undefined): boolean {
    if (!snapshot || !this.#sink) return true;
    const depth =
      snapshot.depth === 'shallow' && historyRows === this.#host.maxHistoryRows
        ? 'rest_lost'
        : snapshot.depth;
    const grownBy = Math.max(pane.historySize - (this.#polled?.historySize ?? pane.historySize), 0);
    if (!this.#sink.snapshot({ ...snapshot, depth, grownBy }, from)) return false;
    this.#polled = { at, row, historySize: pane.historySize };
    this.#sink.ready();
    return true;
  }

  async #capture(tmux: Tmux, options?: CaptureOptions): Promise<Capture | undefined> {
    const capture = await capturePane(tmux, this.#row, options);
    if (!capture) return undefined;
    this.#host.admit?.(capture);
    const { row, pane, clients } = capture;
    // Activity is the window's, so it is known to be this pane's only when there is no other.
    const wasActive = row.windowActiveAt !== this.#windowActiveAt && pane.windowPanes === 1;
    if (wasActive && !this.#pipe) this.#sink?.unseenOutput();
    this.#windowActiveAt = row.windowActiveAt;
    // A linked window is in several sessions, and a capture may name another than the listing does.
    const { session, windowIndex } = this.#row;
    this.#learn({ ...row, session, windowIndex }, clients);
    return capture;
  }

  #learn(row: PaneRow, clients: readonly Client[]): void {
    if (row === this.#row && clients.length === 0 && this.facts.deskActiveAt === 0) return;
    this.#row = row;
    const facts = this.#host.factsOf(row, clients);
    if (JSON.stringify(facts) === JSON.stringify(this.facts)) return;
    this.facts = facts;
    this.#sink?.factsChanged();
  }

  #follow(pipe: PanePipe | undefined): void {
    this.#pipe = pipe;
    pipe?.follow({
      stirred: this.#context.stirred,
      ended: this.#context.listSoon,
      failed: this.#context.warn,
    });
  }

  async #finishPipe(): Promise<void> {
    await this.#pipe?.finish();
    this.#pipe = undefined;
  }
}
