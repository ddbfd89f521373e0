import type { RelayClient } from '@beckon/shared/client/relay-client';
import { BASE } from './base.ts';

type Query = Parameters<RelayClient['events']>[0];

/**
 * The events over a WebSocket, which takes none of the browser's six connections, in the form of a stream.
 * A socket that a proxy does not let through stays silent, as a held-back stream does, and the link then polls.
 */
export async function socketEvents(
  client: RelayClient,
  query: Query,
  signal: AbortSignal,
): Promise<Response> {
  const { ticket } = await client.until(signal).ticket();
  signal.throwIfAborted();
  const url = new URL('ws', BASE);
  url.protocol = url.protocol.replace('http', 'ws');
  url.search = String(
    new URLSearchParams({ ticket, watch: query.watch.join(','), heartbeat: String(query.heartbeatSeconds) }),
  );

  const socket = new WebSocket(url);
  const encoder = new TextEncoder();
  const body = new ReadableStream<Uint8Array>({
    start(stream) {
      const end = (): void => {
        socket.onmessage = null;
        socket.close();
        stream.error(new Error('The socket has closed.'));
      };
      socket.onmessage = ({ data }) => stream.enqueue(encoder.encode(`data: ${data}\n\n`));
      socket.onopen = () => socket.addEventListener('close', end);
      signal.addEventListener('abort', end);
    },
  });
  return new Response(body);
}
