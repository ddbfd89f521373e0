import { once } from 'node:events';
import { connect, type OutgoingHttpHeaders } from 'node:http2';
import { text } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { Heard } from '../support/streams.ts';

/** One HTTP/2 connection that trusts one certificate, as a browser would hold it. */
export async function openClient(origin: string, ca: string, always: Record<string, string> = {}) {
  const session = connect(origin, { ca });
  await once(session, 'connect');
  session.on('error', () => {});
  onTestFinished(() => session.destroy());

  async function send(method: string, path: string, headers: OutgoingHttpHeaders, body?: unknown) {
    const stream = session.request({ ':method': method, ':path': path, ...always, ...headers });
    if (method !== 'GET') stream.end(JSON.stringify(body ?? {}));
    const [response] = await once(stream, 'response');
    return { stream: stream.on('error', () => {}), status: response[':status'] as number };
  }

  return {
    protocol: session.alpnProtocol,
    async call(method: string, path: string, headers: OutgoingHttpHeaders = {}, body?: unknown) {
      const { stream, status } = await send(method, path, headers, body);
      const answer = await text(stream);
      return { status, body: answer.startsWith('{') ? JSON.parse(answer) : answer };
    },
    async listen(headers: OutgoingHttpHeaders) {
      const { stream, status } = await send('GET', '/events', { 'accept-encoding': 'gzip', ...headers });
      if (status !== 200) throw new Error(`GET /events gave ${status}`);
      const heard = new Heard();
      const parser = createParser({ onEvent: ({ data }) => heard.events.push(JSON.parse(data)) });
      stream.setEncoding('utf8').on('data', (piece) => parser.feed(String(piece)));
      return heard;
    },
    async openSocket(query: string, headers: Record<string, string>) {
      const socket = new WebSocket(`${origin}/ws${query}`, { ca, headers: { ...always, ...headers } });
      const heard = new Heard();
      socket.on('message', (data) => heard.events.push(JSON.parse(String(data))));
      await once(socket, 'open');
      socket.on('error', () => {});
      onTestFinished(() => socket.terminate());
      return heard;
    },
  };
}
