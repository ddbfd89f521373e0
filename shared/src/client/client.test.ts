import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { deliver } from './deliver.ts';
import { Refused, Unreachable } from './errors.ts';
import { RelayClient } from './relay-client.ts';

const REPLY = { uid: 'u', action: 'interrupt', request: { turn_id: 't', reply_id: 'r' } };

/** Stands where a proxy would, and treats each request as the next handler says. The last one repeats. */
async function serve(...handlers) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, body: await text(request) });
    (handlers[requests.length - 1] ?? handlers.at(-1))(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, client: new RelayClient(`http://127.0.0.1:${server.address().port}/x`, 'token') };
}

const json = (status, body) => (response) => response.writeHead(status).end(JSON.stringify(body));
const drop = (response) => response.destroy();

test('a reply is repeated unchanged until the relay itself answers', async () => {
  const outcome = { reply_id: 'r', state: 'confirmed' };
  const { client, requests } = await serve(drop, json(502, 'Bad gateway'), json(200, outcome));
  expect(await deliver(client, REPLY, Number.POSITIVE_INFINITY)).toEqual(outcome);
  expect(requests).toEqual(
    Array(3).fill({ url: '/x/panes/u/interrupt', body: JSON.stringify(REPLY.request) }),
  );
});

test('a reply is not repeated after a refusal, or past its deadline', async () => {
  const { client, requests } = await serve(json(409, { error: { code: 'stale_turn', message: '' } }), drop);
  await expect(deliver(client, REPLY, Number.POSITIVE_INFINITY)).rejects.toBeInstanceOf(Refused);
  await expect(deliver(client, REPLY, 0)).rejects.toBeInstanceOf(Unreachable);
  expect(requests).toHaveLength(2);
});

test('a redirect is not followed, and means that a proxy wants a login', async () => {
  const { client, requests } = await serve((response) =>
    response.writeHead(302, { location: '/login' }).end(),
  );
  await expect(client.panes()).rejects.toMatchObject({ needsLogin: true });
  expect(requests).toHaveLength(1);
});

test("a proxy's login form in the relay's place means the same", async () => {
  const { client } = await serve((response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end('<form>'),
  );
  await expect(client.panes()).rejects.toMatchObject({ needsLogin: true });
});
