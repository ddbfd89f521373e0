import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { World } from '../support/world.ts';
import type { Dice } from './dice.ts';
import type { Tally } from './tally.ts';

const MAX_DELAY_MS = 1500;

export type Link = Awaited<ReturnType<typeof openLink>>;

/** One device's way to the relay. It can be cut, and mishandles about one reply in five. */
export async function openLink(world: World, dice: Dice, faults: Tally) {
  let cutUntil = 0;

  const server = createServer(async (incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const body = await buffer(incoming).catch(() => undefined);
    if (!body || Date.now() < cutUntil) return outgoing.destroy();

    const luck = method === 'POST' ? dice.below(20) : undefined;
    if (luck === 0) {
      faults.add('request dropped');
      return outgoing.destroy();
    }
    if (luck === 1) {
      faults.add('request overtaken by its retry');
      outgoing.destroy();
      await sleep(dice.below(MAX_DELAY_MS));
    }
    const upstream = request(world.url + url, { method, headers }, (response) => {
      response.on('error', () => outgoing.destroy());
      if (luck === 2 || luck === 3) {
        faults.add('response dropped');
        outgoing.destroy();
      }
      if (outgoing.destroyed) response.destroy();
      else response.pipe(outgoing.writeHead(response.statusCode ?? 502, response.headers));
    });
    if (luck !== 1) outgoing.on('close', () => upstream.destroy());
    return upstream.on('error', () => outgoing.destroy()).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    cutFor(ms: number): void {
      faults.add('link cut');
      cutUntil = Date.now() + ms;
      server.closeAllConnections();
    },
    close: () => server.close().closeAllConnections(),
  };
}
