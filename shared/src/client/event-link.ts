/*
 * The relay's events come by a stream, and by polling whenever the stream is broken or silent. So one loop
 * notices that the link is back, tells a dead stream from a dead link, and works behind a proxy that holds
 * streams back. A poll that succeeds beside a silent stream replaces that stream.
 */
import type { EventBatch, RelayEvent } from '../protocol/events.ts';
import { isRefused } from './errors.ts';
import { readEvents } from './event-stream.ts';
import type { RelayClient } from './relay-client.ts';

export type EventCarrier = Pick<RelayClient, 'events' | 'poll'>;

export interface LinkListener {
  event(event: RelayEvent): void;
  /** The relay could not be heard. The link keeps trying, unless the token was refused. */
  lost(error: unknown): void;
}

export interface LinkRequest {
  /** The panes whose output is wanted. */
  readonly watch: readonly string[];
  /** How often the relay is to show that it is there. */
  readonly heartbeatSeconds: number;
}

export interface LinkTiming {
  /** How late a stream's first bytes, or a heartbeat, may be. */
  readonly graceMs: number;
  /** From a stream's breaking to the first poll. */
  readonly retryMs: number;
  readonly longestPollGapMs: number;
  /** The pauses before a stream is tried again, while none has worked. The last one repeats. */
  readonly streamPausesMs: readonly number[];
}

const TIMING: LinkTiming = {
  graceMs: 1000,
  retryMs: 250,
  longestPollGapMs: 5000,
  streamPausesMs: [0, 5000, 60_000],
};

/** Over HTTP/1.1 a browser has six connections for everything. */
const MAX_POLLS = 3;

type Timer = ReturnType<typeof setTimeout>;

export class EventLink {
  private readonly client: EventCarrier;
  private readonly listener: LinkListener;
  private readonly timing: LinkTiming;
  private request: LinkRequest = { watch: [], heartbeatSeconds: 20 };
  private stream: { readonly abort: AbortController; stirredAt: number } | undefined;
  private polls: AbortController[] = [];
  private pollTimer: Timer | undefined;
  private streamTimer: Timer | undefined;
  /** Where the last poll ended. Without it the relay starts with a snapshot. */
  private cursor: string | undefined;
  /** The streams tried after a poll, since one last carried a heartbeat. */
  private tries = 0;

  constructor(client: EventCarrier, listener: LinkListener, timing = TIMING) {
    this.client = client;
    this.listener = listener;
    this.timing = timing;
  }

  /** Connects afresh. The first event is a snapshot. */
  open(request: LinkRequest): void {
    this.close();
    this.request = request;
    this.connect();
    this.pollIn(this.tries > 1 ? 0 : this.timing.graceMs);
  }

  close(): void {
    clearTimeout(this.pollTimer);
    clearTimeout(this.streamTimer);
    this.streamTimer = undefined;
    this.dropStream();
    this.dropPolls();
  }

  private connect(): void {
    const stream = { abort: new AbortController(), stirredAt: performance.now() };
    const { signal } = stream.abort;
    this.stream = stream;
    this.streamTimer = undefined;
    const stirred = (): void => {
      stream.stirredAt = performance.now();
      this.pollIn(this.request.heartbeatSeconds * 1000 + this.timing.graceMs);
    };
    const event = (heard: RelayEvent): void => {
      this.dropPolls();
      if (heard.event === 'heartbeat') this.tries = 0;
      this.listener.event(heard);
    };
    this.client
      .events({ ...this.request, after: this.cursor }, signal)
      .then((response) => readEvents(response, signal, { stirred, event }))
      .catch((error: unknown) => {
        if (signal.aborted) return;
        this.dropStream();
        // While polls bring the news, a stream that cannot be had is no loss.
        if (this.cursor !== undefined) return;
        this.pollIn(this.timing.retryMs);
        this.lose(error);
      });
  }

  private pollIn(ms: number): void {
    clearTimeout(this.pollTimer);
    this.pollTimer = setTimeout(() => this.poll(), ms);
  }

  /** Also called when a poll ends: a hidden tab runs a timer that timers have set only once a minute. */
  private pollAgain(): void {
    this.pollIn(Math.min(this.request.heartbeatSeconds * 1000, this.timing.longestPollGapMs));
  }

  private async poll(): Promise<void> {
    this.pollAgain();
    // The oldest is spared, so that a very slow link still gets an answer.
    if (this.polls.length >= MAX_POLLS) this.polls.splice(1, 1)[0]?.abort();
    const poll = new AbortController();
    const startedAt = performance.now();
    this.polls.push(poll);
    try {
      const batch = await this.client.poll({ watch: this.request.watch, after: this.cursor }, poll.signal);
      if (poll.signal.aborted) return;
      // What an earlier poll would still bring is older than this.
      for (const earlier of this.polls.splice(0, this.polls.indexOf(poll) + 1)) earlier.abort();
      this.take(batch, startedAt);
    } catch (error) {
      if (!this.polls.includes(poll)) return;
      this.polls = this.polls.filter((other) => other !== poll);
      this.cursor = undefined;
      this.pollAgain();
      this.lose(error);
    }
  }

  private take({ events, last_event_id: cursor }: EventBatch, askedAt: number): void {
    const { graceMs, streamPausesMs } = this.timing;
    this.cursor = cursor;
    this.pollAgain();
    if (this.stream && askedAt - this.stream.stirredAt > graceMs / 2) this.dropStream();
    if (!this.stream && this.streamTimer === undefined) {
      const pause = streamPausesMs[this.tries++] ?? streamPausesMs.at(-1);
      this.streamTimer = setTimeout(() => this.connect(), pause);
    }
    for (const event of events) this.listener.event(event);
  }

  private lose(error: unknown): void {
    if (isRefused(error, 'unauthorized')) this.close();
    this.listener.lost(error);
  }

  private dropStream(): void {
    this.stream?.abort.abort();
    this.stream = undefined;
  }

  private dropPolls(): void {
    for (const poll of this.polls.splice(0)) poll.abort();
    this.cursor = undefined;
  }
}
