import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { connect } from 'node:net';
import { type Duplex, pipeline, type Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { World } from './world.ts';

const LOGIN_FORM = '<!doctype html><form method="post"><button>Log in</button></form>';

/** A reverse proxy that serves the relay under `prefix`, and can fail as real links and proxies do. */
export async function openProxy(world: World, prefix = '/') {
  const responses: Readable[] = [];
  /** WebSockets, which the server no longer counts among its connections. */
  const upgraded: Duplex[] = [];
  /** What was asked for outside `prefix`. */
  const strays: string[] = [];
  /** What was passed on to the relay, as "METHOD path". */
  const requests: string[] = [];
  const unanswered: ServerResponse[] = [];
  const streamed: string[] = [];
  const edits = new Map<string, (body: string) => string>();
  let link: 'up' | 'cut' | 'silent' = 'up';
  let wantsLogin = false;
  let holdsStreams = false;
  let cutsAfter: RegExp | undefined;
  let maxBodyBytes = Number.POSITIVE_INFINITY;

  const closeAll = (): void => {
    server.closeAllConnections();
    for (const socket of upgraded.splice(0)) socket.destroy();
  };
  const cut = (): void => {
    link = 'cut';
    closeAll();
  };
  const stall = (): void => {
    for (const response of responses) response.unpipe();
  };

  function logIn({ method, url = '' }: IncomingMessage, outgoing: ServerResponse) {
    if (method === 'GET') return outgoing.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN_FORM);
    wantsLogin = false;
    return outgoing.writeHead(303, { location: decodeURIComponent(url.replace('/login?back=', '')) }).end();
  }

  function pass(incoming: IncomingMessage, outgoing: ServerResponse) {
    const { url = '', method } = incoming;
    const path = url.slice(prefix.length);
    const edit = edits.get(path.split('?')[0] || 'index.html');
    const headers = { ...incoming.headers, ...(edit && { 'accept-encoding': 'identity' }) };
    requests.push(`${method} ${path}`);
    const upstream = request(`${world.url}/${path}`, { method, headers }, async (response) => {
      if (cutsAfter?.test(path)) {
        cutsAfter = undefined;
        return cut();
      }
      const isStream = response.headers['content-type'] === 'text/event-stream';
      if (holdsStreams && isStream) return;
      const { 'content-length': _, ...sent } = response.headers;
      outgoing.writeHead(response.statusCode ?? 502, sent);
      if (edit) return outgoing.end(edit(String(await buffer(response))));
      responses.push(response);
      if (isStream) response.on('data', (chunk) => streamed.push(String(chunk)));
      response.on('error', () => outgoing.destroy()).pipe(outgoing);
    });
    outgoing.on('close', () => upstream.destroy());
    incoming.pipe(upstream.on('error', () => outgoing.destroy()));
  }

  const server = createServer((incoming, outgoing) => {
    const { url = '', headers } = incoming;
    if (link === 'cut') return outgoing.destroy();
    if (link === 'silent') return unanswered.push(outgoing);
    if (url.startsWith('/login?')) return logIn(incoming, outgoing);
    if (wantsLogin)
      return outgoing.writeHead(302, { location: `/login?back=${encodeURIComponent(url)}` }).end();
    if (!url.startsWith(prefix)) strays.push(url);
    if (Number(headers['content-length']) > maxBodyBytes) return outgoing.writeHead(413).end('Too large');
    return pass(incoming, outgoing);
  });
  server.on('upgrade', ({ url = '', headers }, socket) => {
    if (link === 'cut' || wantsLogin) return void socket.destroy();
    upgraded.push(socket.on('error', () => {}));
    if (link === 'silent') return;
    const upstream = connect(world.port, '127.0.0.1');
    responses.push(upstream);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET /${url.slice(prefix.length)} HTTP/1.1\r\n${lines.join('')}\r\n`);
    pipeline(socket, upstream, socket, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    closeAll();
  });
  const { port } = server.address() as AddressInfo;

  return {
    port,
    url: `http://127.0.0.1:${port}${prefix}`,
    strays,
    requests,
    /** How often this text has stood in a stream of events. */
    heard: (text: string) => streamed.join('').split(text).length - 1,
    /** Every connection breaks, and so does each new one. */
    cut,
    /** Open responses go silent without closing. */
    stall,
    /** As in a tunnel: nothing breaks, and nothing is answered. */
    goSilent(): void {
      link = 'silent';
      stall();
    },
    /** The requests that came during the silence, and that the browser still waits for. */
    hanging: () => unanswered.filter(({ closed }) => !closed).map(({ req }) => req.url ?? ''),
    restore(): void {
      link = 'up';
    },
    /** The next such request reaches the relay, and the link breaks before its response. */
    cutAfter(path: RegExp): void {
      cutsAfter = path;
    },
    holdStreams(): void {
      holdsStreams = true;
    },
    limitBodies(bytes: number): void {
      maxBodyBytes = bytes;
    },
    /** Changes one of the app's files on its way. */
    edit(name: string, change: (body: string) => string): void {
      edits.set(name, change);
    },
    /** Until someone presses "Log in" on the page that it redirects to. */
    demandLogin(): void {
      wantsLogin = true;
      closeAll();
    },
  };
}
