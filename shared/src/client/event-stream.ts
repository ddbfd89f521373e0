import { createParser } from 'eventsource-parser';
import type { RelayEvent } from '../protocol/events.ts';
import { isRefused, Unreachable } from './errors.ts';
import type { RelayClient } from './relay-client.ts';

export interface StreamListener {
  event(event: RelayEvent): void;
  /** The stream broke or could not be opened. It tries again, unless the token was refused. */
  lost(error: unknown): void;
}

export interface StreamTiming {
  /** How long the first bytes may take. */
  readonly openMs: number;
  /** How long the relay may be silent. It sends a heartbeat every 20 s. */
  readonly silenceMs: number;
  /** The pauses before each new try; the last one repeats. */
  readonly retryMs: readonly number[];
}

/** Far above a snapshot of hundreds of panes. An event past it breaks the connection. */
const MAX_EVENT_CHARACTERS = 32_000_000;

const TIMING: StreamTiming = { openMs: 8000, silenceMs: 30_000, retryMs: [250, 1000, 2000, 4000] };

/**
 * The relay's events, over one connection that is reopened whenever it breaks or falls silent.
 * Every connection starts with a snapshot, so nothing depends on what an earlier one missed.
 */
export class EventStream {
  private readonly client: RelayClient;
  private readonly listener: StreamListener;
  private readonly timing: StreamTiming;
  private connection: AbortController | undefined;
  /** The watchdog while connected; the next try otherwise. */
  private timer: ReturnType<typeof setTimeout> | undefined;
  private failures = 0;

  constructor(client: RelayClient, listener: StreamListener, timing = TIMING) {
    this.client = client;
    this.listener = listener;
    this.timing = timing;
  }

  /** Connects at once, in place of any earlier connection. `watch` names the panes whose output is wanted. */
  open(watch: readonly string[] = []): void {
    this.close();
    const connection = new AbortController();
    this.connection = connection;
    this.read(watch, connection).catch((error: unknown) => {
      if (this.connection === connection) this.recover(watch, error);
    });
  }

  close(): void {
    clearTimeout(this.timer);
    this.connection?.abort();
    this.connection = undefined;
  }

  private async read(watch: readonly string[], connection: AbortController): Promise<never> {
    const expectBytesWithin = (ms: number) => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.recover(watch, new Unreachable('The relay has gone silent.')), ms);
    };
    const parser = createParser({
      maxBufferSize: MAX_EVENT_CHARACTERS,
      onEvent: ({ data }) => {
        if (connection.signal.aborted) return;
        this.failures = 0;
        this.listener.event(JSON.parse(data) as RelayEvent);
      },
    });

    expectBytesWithin(this.timing.openMs);
    const response = await this.client.events(watch, connection.signal);
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    for (;;) {
      const chunk = await reader?.read().catch(() => undefined);
      if (!chunk || chunk.done || connection.signal.aborted)
        throw new Unreachable('The connection was lost.');
      expectBytesWithin(this.timing.silenceMs);
      parser.feed(chunk.value);
    }
  }

  private recover(watch: readonly string[], error: unknown): void {
    this.close();
    if (!isRefused(error, 'unauthorized')) {
      const { retryMs } = this.timing;
      this.timer = setTimeout(() => this.open(watch), retryMs[this.failures++] ?? retryMs.at(-1));
    }
    this.listener.lost(error);
  }
}
