import type { Pane } from '@beckon/shared/protocol/pane';
import type { CoreLogs } from '../core.ts';
import type { Hub, Message } from './hub.ts';
import { OutputFeed } from './output-feed.ts';

export const HEARTBEAT_MS = 20_000;

/** A client that takes no message for this long is dropped. It loses nothing: it can resume. */
export const STALL_MS = 30_000;

/** The far end of a stream: an SSE response or a WebSocket. */
export interface Sink {
  /** Resolves once the connection has room for more. */
  send(message: Message): Promise<void>;
  close(): void;
}

/** One client's news of one watched pane. It calls its `wake` when `take` has something. */
export interface Feed {
  take(): Message | undefined;
  close(): void;
}

export type FeedFactory = (pane: Pane, wake: () => void) => Feed;

export interface StreamOptions {
  readonly hub: Hub;
  readonly logs: CoreLogs;
  readonly sink: Sink;
  readonly watched: readonly Pane[];
  /** What features add to a watched pane's output. */
  readonly features?: readonly FeedFactory[];
  readonly lastEventId?: string;
  readonly heartbeatMs?: number;
}

export function heartbeatNow(): Message {
  return { event: { event: 'heartbeat', at: new Date().toISOString() } };
}

/** Carries events to one client, as fast as it takes them and no faster. */
export class Stream {
  readonly #hub: Hub;
  readonly #sink: Sink;
  readonly #feeds: Feed[];
  readonly #heartbeatMs: number;
  #lastEventId: string | undefined;
  #heartbeatDue = false;
  #closed = false;
  #wake: () => void = () => {};
  #abandonSend: () => void = () => {};

  constructor({ hub, logs, sink, watched, features = [], lastEventId, heartbeatMs }: StreamOptions) {
    this.#heartbeatMs = heartbeatMs ?? HEARTBEAT_MS;
    this.#hub = hub;
    this.#sink = sink;
    this.#lastEventId = lastEventId;
    const wake = () => this.#wake();
    this.#feeds = watched.flatMap((pane) => [
      new OutputFeed(logs, pane, wake),
      ...features.map((feedOf) => feedOf(pane, wake)),
    ]);
  }

  /** Resolves when the stream has ended. */
  async run(): Promise<void> {
    const stopListening = this.#hub.listen(() => this.#wake());
    const heartbeat = setInterval(() => {
      this.#heartbeatDue = true;
      this.#wake();
    }, this.#heartbeatMs);
    // A client that resumes and has missed nothing should still hear at once that it is live.
    this.#heartbeatDue = this.#lastEventId !== undefined;

    try {
      while (!this.#closed) {
        const messages = this.#takeDue();
        if (messages.length === 0) await this.#sleep();
        for (const message of messages) await this.#send(message);
      }
    } finally {
      stopListening();
      clearInterval(heartbeat);
      for (const feed of this.#feeds) feed.close();
      this.#sink.close();
    }
  }

  close(): void {
    this.#closed = true;
    this.#wake();
    this.#abandonSend();
  }

  /** State comes first, and output one pane at a time, so that a question never waits behind much of it. */
  #takeDue(): Message[] {
    const messages = this.#hub.after(this.#lastEventId);
    this.#lastEventId = messages.at(-1)?.id ?? this.#lastEventId;
    const output = this.#takeOutput();
    if (output) messages.push(output);
    if (this.#heartbeatDue) messages.push(heartbeatNow());
    this.#heartbeatDue = false;
    return messages;
  }

  #takeOutput(): Message | undefined {
    for (const [index, feed] of this.#feeds.entries()) {
      const message = feed.take();
      if (!message) continue;
      this.#feeds.push(...this.#feeds.splice(index, 1));
      return message;
    }
    return undefined;
  }

  #sleep(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  async #send(message: Message): Promise<void> {
    if (this.#closed) return;
    const stall = setTimeout(() => this.close(), STALL_MS);
    await new Promise<void>((resolve) => {
      this.#abandonSend = resolve;
      this.#sink.send(message).then(resolve, () => this.close());
    });
    clearTimeout(stall);
  }
}
