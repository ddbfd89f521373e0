import { stripVTControlCharacters } from 'node:util';
import { relayEventSchema } from '@beckon/shared/protocol/events';
import { expect } from 'vitest';
import { listenOverSse, listenOverWebSocket } from '../support/streams.ts';
import { test } from '../support/test.ts';
import { sh, until } from '../support/world.ts';

const askDeploy = sh.ask('TYPE: confirm', 'MESSAGE: Deploy to production?');
const isAsking = (pane) => pane.status === 'waiting_input';

test('SSE and the WebSocket tell the same story of a question', async ({ world }) => {
  await world.start();
  const clients = [await listenOverSse(world), await listenOverWebSocket(world)];
  const pane = await world.open(askDeploy + sh.take + sh.await('end'));
  const [overSse, overWebSocket] = await Promise.all(
    clients.map((client) => client.first('pane_update', isAsking)),
  );
  expect(overSse.prompt).toBe('Deploy to production?');
  expect(overWebSocket).toEqual(overSse);

  await pane.answer({ type: 'confirm', value: true, reply_id: 'r1' });
  world.write('end', '');
  await pane.when('the pane to close', ({ status }) => status === 'exited');
  await world.api('DELETE', pane.path);
  for (const client of clients) {
    await client.first('reply_update', ({ reply_id, state }) => reply_id === 'r1' && state === 'confirmed');
    await client.first('pane_removed', ({ uid }) => uid === overSse.uid);
    expect(client.events[0].event).toBe('snapshot');
    expect(relayEventSchema.array().safeParse(client.events).error).toBeUndefined();
  }
});

test('a poll gives what a stream would have sent', async ({ world }) => {
  await world.start();
  const pane = await world.open(`echo ready; ${sh.await('go')}${askDeploy}${sh.drain}`);
  const { uid } = await pane.when('its output', ({ lines }) => lines.includes('ready'));
  const poll = async (query) => (await world.api('GET', `/events/poll?${query}`)).body;
  const first = await poll(`watch=${uid}`);
  expect(first.events.map(({ event }) => event)).toEqual(['snapshot', 'output', 'heartbeat']);
  expect(first.events[1].screen).toContain('ready');

  world.write('go', '');
  await pane.waiting();
  const next = await poll(`after=${first.last_event_id}`);
  expect(next.events.filter(isAsking)).toMatchObject([{ event: 'pane_update', uid }]);
  expect((await poll('after=from-another-run')).events[0].event).toBe('snapshot');
  expect((await world.api('GET', '/events?heartbeat=0')).status).toBe(422);
});

test('a client resumes with the latest of what it missed, and after a restart with a snapshot', async ({
  world,
}) => {
  await world.start();
  const before = await listenOverSse(world);
  await before.first('snapshot');
  before.response.destroy();
  const resumeHere = { 'last-event-id': before.lastEventId };

  const pane = await world.open(askDeploy + sh.drain);
  const { uid } = await pane.waiting();
  for (const name of ['one', 'two', 'three']) await world.api('PATCH', pane.path, { name });
  const resumed = await listenOverSse(world, '', resumeHere);
  await resumed.first('heartbeat');
  expect(resumed.all('snapshot')).toEqual([]);
  expect(resumed.all('pane_update').find((update) => update.uid === uid)).toMatchObject({
    name: 'three',
    status: 'waiting_input',
  });

  await world.stop();
  expect(resumed.closed).toBe(true);
  await world.start();
  const restarted = await listenOverSse(world, '', resumeHere);
  expect((await restarted.first('snapshot')).panes.map((listed) => listed.uid)).toContain(uid);
});

test('a watched pane sends each new line once, and an unwatched one none', async ({ world }) => {
  await world.start();
  const counting = `seq -f 'old %g' 50\n${sh.await('go')}for n in $(seq 30); do seq -f "new $n.%g" 10; sleep 0.01; done\n`;
  const pane = await world.open(`${counting}exec sleep 99`);
  await world.open(`${counting}exec sleep 99`);
  await until('the old lines', async () => (await pane.log()).includes('old 50'));
  const { uid } = await pane.get();

  const client = await listenOverSse(world, `?watch=gone,${uid},${encodeURIComponent(pane.id)}`);
  const first = await client.first('output');
  expect(first).toMatchObject({ uid, lines: [], next: first.end });
  world.write('go', '');
  await client.first('output', ({ screen }) => screen.join().includes('new 30.10'));

  const outputs = client.all('output');
  const streamed = [...outputs.flatMap(({ lines }) => lines), ...outputs.at(-1).screen];
  const plain = streamed.map((line) => stripVTControlCharacters(line).trimEnd());
  expect(plain).toEqual((await pane.log()).slice(first.end));
  expect(outputs.every((output) => output.uid === uid)).toBe(true);
});

test('a client that does not read delays no one, and skips ahead when it reads again', async ({ world }) => {
  await world.start();
  const flood = `seq -f '%0400g' 40000; echo finished\n`;
  const noisy = await world.open(`${sh.await('go')}${flood}exec sleep 99`);
  const { uid } = await noisy.listed();
  const slow = await listenOverSse(world, `?watch=${uid}`);
  const quick = await listenOverSse(world, `?watch=${uid}`);
  await slow.first('output');
  slow.response.pause();

  world.write('go', '');
  await world.open(askDeploy + sh.drain);
  await quick.first('pane_update', isAsking);
  const isLast = ({ screen }) => screen.join().includes('finished');
  await quick.first('output', isLast);

  slow.response.resume();
  await slow.first('pane_update', isAsking);
  const last = await slow.first('output', isLast);
  expect(last.next).toBe(last.end);
  expect(slow.all('output').flatMap(({ lines }) => lines).length).toBeLessThan(last.end);
});

test("a device's dead streams make room for its new ones, and the total is limited", async ({ world }) => {
  await world.start();
  const { headers } = await world.pair();
  const own = [];
  for (let count = 0; count < 33; count++) own.push(await listenOverSse(world, '', headers));
  await until('the oldest to close', () => own[0].closed);
  expect(own.filter(({ closed }) => closed)).toHaveLength(1);

  await Promise.all(Array.from({ length: 256 - 32 }, () => listenOverSse(world)));
  await expect(listenOverSse(world)).rejects.toThrow('429');
  await expect(listenOverWebSocket(world)).rejects.toThrow('429');
  own.at(-1).response.destroy();
  await until('room for another', () => listenOverSse(world));
});
