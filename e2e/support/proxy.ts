import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import type { World } from './world.ts';

/** A reverse proxy that serves the relay under `prefix`, and can fail as real ones do. */
export async function openProxy(world: World, prefix: string) {
  const responses: IncomingMessage[] = [];
  /** What was asked for outside `prefix`. */
  const strays: string[] = [];
  let wantsLogin = false;

  const server = createServer((incoming, outgoing) => {
    const { url = '', method, headers } = incoming;
    if (!url.startsWith(prefix)) strays.push(url);
    if (wantsLogin) return outgoing.writeHead(302, { location: '/login' }).end();
    const upstream = request(`${world.url}/${url.slice(prefix.length)}`, { method, headers }, (response) => {
      responses.push(response);
      response.pipe(outgoing.writeHead(response.statusCode ?? 502, response.headers));
    });
    outgoing.on('close', () => upstream.destroy());
    return incoming.pipe(upstream.on('error', () => outgoing.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
    strays,
    /** Open responses go silent without closing. */
    stall(): void {
      for (const response of responses) response.unpipe();
    },
    demandLogin(): void {
      wantsLogin = true;
      server.closeAllConnections();
    },
  };
}
