import type { ServerResponse } from 'node:http';
import type { SSEStreamingApi } from 'hono/streaming';
import type { WebSocket } from 'ws';
import type { Sink } from './stream.ts';

/** A polite close never completes with a client that does not read. */
const CLOSE_GRACE_MS = 1000;

export function sseSink(
  sse: SSEStreamingApi,
  response: ServerResponse | undefined,
  closed: () => void,
): Sink {
  return {
    send: ({ event, id }) => sse.writeSSE({ event: event.event, data: JSON.stringify(event), id }),
    close() {
      closed();
      setTimeout(() => response?.writableFinished || response?.destroy(), CLOSE_GRACE_MS).unref();
    },
  };
}

export function webSocketSink(socket: WebSocket): Sink {
  return {
    send: ({ event }) =>
      new Promise((resolve, reject) => {
        socket.send(JSON.stringify(event), (error) => (error ? reject(error) : resolve()));
      }),
    close() {
      socket.close();
      setTimeout(() => socket.terminate(), CLOSE_GRACE_MS).unref();
    },
  };
}
