import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Refused, Unreachable } from './errors.ts';
import { EventLink } from './event-link.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A link to a relay whose streams and polls the test answers by hand. */
function open() {
  const [streams, polls, heard] = [[], [], []];
  const client = {
    async events({ after }, signal) {
      const { readable, writable } = new TransformStream();
      const writer = writable.getWriter();
      const send = (event) =>
        writer.write(new TextEncoder().encode(`data: ${JSON.stringify({ event })}\n\n`));
      streams.push({ after, signal, send, end: () => writer.close() });
      return { body: readable };
    },
    poll: ({ after }, signal) =>
      new Promise((resolve, reject) => {
        const give = (event) => resolve({ events: [{ event }], last_event_id: `after ${event}` });
        polls.push({ after, signal, give, reject });
      }),
  };
  const link = new EventLink(client, {
    event: ({ event }) => heard.push(event),
    lost: () => heard.push('lost'),
  });
  link.open({ watch: [], heartbeatSeconds: 2 });
  return { streams, polls, heard };
}

const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

test('a stream that beats is never polled beside', async () => {
  const { streams, polls } = open();
  for (let beat = 0; beat < 10; beat++) {
    streams[0].send('heartbeat');
    await pass(2000);
  }
  expect([streams.length, polls.length]).toEqual([1, 0]);
});

test('a silent stream is replaced by one that resumes after the poll, and what it held back is dropped', async () => {
  const { streams, polls, heard } = open();
  await pass(1000);
  polls[0].give('snapshot');
  await pass(1);
  streams[0].send('stale');
  streams[1].send('heartbeat');
  await pass(2500);
  expect([streams[1].after, heard, polls.length]).toEqual(['after snapshot', ['snapshot', 'heartbeat'], 1]);
});

test('behind a proxy that holds every stream back, streams are tried rarely', async () => {
  const { streams, polls } = open();
  for (let second = 0; second < 120; second++) {
    await pass(1000);
    polls.at(-1).give('news');
  }
  expect([polls.length, streams.length]).toEqual([60, 4]);
});

test('a dead link is tried every two seconds with three requests at most, and an overtaken one is ignored', async () => {
  const { polls, heard } = open();
  await pass(10_000);
  expect(polls.map(({ signal }) => signal.aborted)).toEqual([false, true, true, false, false]);
  polls[3].give('newer');
  await pass(0);
  polls[0].give('older');
  await pass(0);
  expect(heard).toEqual(['newer']);
});

test('after a failure it asks for a snapshot, and after a refused token for nothing more', async () => {
  const { polls } = open();
  await pass(1000);
  polls[0].give('snapshot');
  await pass(2000);
  polls[1].reject(new Unreachable('down'));
  await pass(2000);
  polls[2].reject(new Refused({ error: { code: 'unauthorized', message: '' } }));
  await pass(60_000);
  expect(polls.map(({ after }) => after)).toEqual([undefined, 'after snapshot', undefined]);
});
