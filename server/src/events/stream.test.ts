import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startCore } from '../start-core.ts';
import { Database, IN_MEMORY } from '../store/database.ts';
import { Hub } from './hub.ts';
import { HEARTBEAT_MS, STALL_MS, Stream } from './stream.ts';

const replyUpdate = (reply_id, state = 'delivered') => ({ event: 'reply_update', uid: 'u', reply_id, state });

/** A stream on a core with no panes, to a client whose reading the test can hold up. */
async function connect() {
  const home = mkdtempSync(join(tmpdir(), 'beckon-'));
  const logs = { keepMs: null, maxBytesPerPane: 1, maxBytesTotal: 1 };
  const database = new Database(IN_MEMORY);
  const core = await startCore({
    home,
    database,
    servers: [],
    ignore: [],
    logs,
    input: 'all',
    env: {},
    warn: console.warn,
  });
  vi.useFakeTimers();

  const hub = new Hub(core);
  const client = { heard: [], closed: false, reading: Promise.resolve(), readAgain: () => {} };
  const sink = {
    send({ event }) {
      client.heard.push(event);
      return client.reading;
    },
    close() {
      client.closed = true;
    },
  };
  const stream = new Stream({ hub, logs: core.logs, sink, watched: [], lastEventId: undefined });
  void stream.run();
  await vi.advanceTimersByTimeAsync(0);
  onTestFinished(async () => {
    stream.close();
    vi.useRealTimers();
    await core.stop({ release: true });
    rmSync(home, { recursive: true });
  });

  async function stopReading() {
    client.reading = new Promise((resolve) => {
      client.readAgain = resolve;
    });
    hub.publish(replyUpdate('under way'));
    await vi.advanceTimersByTimeAsync(0);
    client.heard.length = 0;
  }
  return { hub, client, stopReading };
}

test('an event is sent with no timer between, and a heartbeat every 20 s', async () => {
  const { hub, client } = await connect();
  hub.publish(replyUpdate('r'));
  await vi.advanceTimersByTimeAsync(0);
  expect(client.heard.map(({ event }) => event)).toEqual(['snapshot', 'reply_update']);
  await vi.advanceTimersByTimeAsync(2 * HEARTBEAT_MS);
  expect(client.heard.slice(2).map(({ event }) => event)).toEqual(['heartbeat', 'heartbeat']);
});

test('a slow client gets only the latest about each subject, in order', async () => {
  const { hub, client, stopReading } = await connect();
  await stopReading();
  for (const event of [replyUpdate('a'), replyUpdate('b'), replyUpdate('a', 'confirmed')]) hub.publish(event);
  client.readAgain();
  await vi.advanceTimersByTimeAsync(0);
  expect(client.heard).toEqual([replyUpdate('b'), replyUpdate('a', 'confirmed')]);
});

test('a client that has missed more than is kept gets a snapshot', async () => {
  const { hub, client, stopReading } = await connect();
  await stopReading();
  for (let count = 0; count < 2001; count++) hub.publish(replyUpdate(`r${count}`));
  client.readAgain();
  await vi.advanceTimersByTimeAsync(0);
  expect(client.heard.map(({ event }) => event)).toEqual(['snapshot']);
});

test('a client that stalls is dropped, and leaves no timer', async () => {
  const { client, stopReading } = await connect();
  await stopReading();
  await vi.advanceTimersByTimeAsync(STALL_MS - 1);
  expect(client.closed).toBe(false);
  await vi.advanceTimersByTimeAsync(1);
  expect([client.closed, vi.getTimerCount()]).toEqual([true, 0]);
});

test('an id that this run never gave gets a snapshot', async () => {
  const { hub } = await connect();
  const [{ id }] = hub.after(undefined);
  expect(hub.after(id)).toEqual([]);
  for (const foreign of ['', 'junk', 'other-0', id.replace(/\d+$/, '9')]) {
    expect(hub.after(foreign).map(({ event }) => event.event)).toEqual(['snapshot']);
  }
});
