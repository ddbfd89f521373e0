import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { PassThrough } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { FRAMES, MAX_FRAME_BYTES } from './channel.ts';
import { Line } from './line.ts';

function connected(opened) {
  const [there, back] = [new PassThrough(), new PassThrough()];
  const ended = new Promise((resolve) => new Line(there, back, { opened, ended: resolve }));
  return { inside: new Line(back, there, { opened() {}, ended() {} }), there, ended };
}

function frame(kind, id, payload) {
  const head = Buffer.alloc(9, kind);
  head.writeUInt32BE(id, 1);
  head.writeUInt32BE(payload.length, 5);
  return Buffer.concat([head, payload]);
}

test('megabytes cross whole, beside a connection that nobody reads', async () => {
  const { inside } = connected((way, channel) => way === 'echo' && channel.pipe(channel));
  const bytes = randomBytes(3_000_001);
  const unread = inside.open('deaf');
  unread.write(bytes);
  expect((await buffer(inside.open('echo').end(bytes))).equals(bytes)).toBe(true);
  expect(unread.writableLength).toBe(bytes.length);
});

test('an HTTP answer arrives whole though its connection closes, and a caller that leaves is noticed', async () => {
  const body = 'é'.repeat(400_000);
  const server = createServer(({ url }, response) => url === '/whole' && response.end(body));
  const { inside } = connected((_way, channel) => server.emit('connection', channel));
  const call = (path) => request({ path, createConnection: () => inside.open('relay') }).end();
  const [response] = await once(call('/whole'), 'response');
  expect(await text(response)).toBe(body);

  const held = call('/held').on('error', () => {});
  const [, answer] = await once(server, 'request');
  held.destroy();
  await once(answer, 'close');
});

test('connections past the limit are closed, and the others stay', async () => {
  const opened = [];
  const { inside } = connected((_way, channel) => opened.push(channel));
  const channels = Array.from({ length: 65 }, () => inside.open('relay'));
  await once(channels[64], 'close');
  expect(opened.filter(({ destroyed }) => !destroyed)).toHaveLength(64);
});

const flood = Array.from({ length: 6 }, () => frame(FRAMES.data, 1, Buffer.alloc(MAX_FRAME_BYTES)));

test.for([
  ['it sent what is no frame', [Buffer.from('Welcome to the container\n')]],
  ['it sent more than it may', flood],
  ['it opened a connection twice', [frame(FRAMES.open, 1, Buffer.from('relay'))]],
])('the line ends if %s', async ([why, frames]) => {
  const { inside, there, ended } = connected(() => {});
  inside.open('relay');
  for (const bytes of frames) there.write(bytes);
  expect(await ended).toBe(why);
});
