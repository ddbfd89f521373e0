import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Meter } from './meter.ts';
import { Reading } from './reading.ts';

const events = (...all) => all.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

async function read(provider, pieces) {
  const reading = new Reading(provider);
  const meter = new Meter(reading, undefined);
  for (const piece of pieces) meter.add(Buffer.from(piece));
  await meter.end();
  return reading;
}

const usage = {
  input_tokens: 5,
  cache_creation_input_tokens: 9,
  cache_creation: { ephemeral_1h_input_tokens: 4 },
};
const MESSAGE = events(
  { type: 'message_start', message: { id: 'msg_é', model: 'large', usage: { ...usage, output_tokens: 1 } } },
  { type: 'content_block_delta', delta: { text: 'data: {"usage":{"output_tokens":999}}\n\n' } },
  { type: 'message_delta', usage: { output_tokens: 10 } },
  { type: 'message_delta', usage: { input_tokens: 6, cache_creation_input_tokens: null, output_tokens: 20 } },
  { type: 'message_stop' },
);

test('later figures replace earlier ones, wherever the stream is cut into pieces', async () => {
  const bytes = Buffer.from(MESSAGE);
  const property = fc.asyncProperty(fc.array(fc.nat(bytes.length)), async (places) => {
    const cuts = [0, ...places.toSorted((a, b) => a - b)];
    const { id, tokens, isComplete } = await read(
      'anthropic',
      cuts.map((cut, index) => bytes.subarray(cut, cuts[index + 1])),
    );
    expect([id, isComplete]).toEqual(['msg_é', true]);
    expect(tokens).toEqual({ input: 6, cacheRead: 0, cacheWrite: 9, cacheWriteHour: 4, output: 20 });
  });
  await fc.assert(property);
});

test('an event that is too large to keep does not hide those after it', async () => {
  const { tokens } = await read('anthropic', [
    'data: ',
    Buffer.alloc(33 * 1024 * 1024, 'x'),
    '\n\n',
    MESSAGE,
  ]);
  expect(tokens.output).toBe(20);
});

test('a response that fails is counted, and one without usage is not', async () => {
  const response = {
    id: 'resp_1',
    error: { code: 'server_error' },
    usage: { input_tokens: 8, output_tokens: 2 },
  };
  const failed = await read('openai', [events({ type: 'response.failed', response })]);
  expect([failed.error, failed.tokens.input]).toEqual(['server_error', 8]);
  const bare = await read('openai', [
    events({ type: 'response.incomplete', response: { id: 'resp_2', usage: null } }),
  ]);
  expect(bare.tokens).toBeUndefined();
});

test('an error within a stream is noted', async () => {
  const { error } = await read('anthropic', [events({ type: 'error', error: { type: 'overloaded_error' } })]);
  expect(error).toBe('overloaded_error');
});

test('figures that are no counts are taken for 0', async () => {
  const { tokens } = await read('openai', [
    ' \n',
    JSON.stringify({ usage: { input_tokens: '7', output_tokens: -1 } }),
  ]);
  expect(tokens).toEqual({ input: 0, cacheRead: 0, cacheWrite: 0, output: 0 });
});
