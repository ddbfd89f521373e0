import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { buffer, json, text } from 'node:stream/consumers';
import { brotliCompressSync, createGzip, deflateSync, gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { openStream, sendJson } from '../agents/models/model.ts';
import { audited, MESSAGE, PROMPT, test } from '../support/api-proxy.ts';
import { selfSigned } from '../support/certificate.ts';
import { messageEvents, messageOf, Provider, REAL_KEYS, TOKENS } from '../support/provider.ts';
import { until } from '../support/world.ts';

const MEGABYTE = 1024 * 1024;

test("the providers' SDKs work through it, and each call is read for what it used", async ({
  proxy,
  world,
}) => {
  await proxy.start();
  const [anthropic, openai] = [proxy.anthropic(), proxy.openai()];
  const chat = { model: 'gpt-5', messages: MESSAGE.messages };
  const answers = [
    await anthropic.messages.create(MESSAGE),
    await anthropic.beta.messages.stream(MESSAGE).finalMessage(),
    await openai.responses.create(PROMPT),
    await openai.responses.stream(PROMPT).finalResponse(),
    await openai.chat.completions.create(chat),
    await openai.chat.completions
      .stream({ ...chat, stream_options: { include_usage: true } })
      .finalChatCompletion(),
  ];
  for (const answer of answers) expect(JSON.stringify(answer)).toContain('"Hello"');
  const common = { key: proxy.keyId, agent: 'script', status: 200, outcome: 'answered', request_id: 'req_1' };
  expect(await audited(world, 6)).toMatchObject(
    answers.map(({ id, model }) => ({ ...common, id, model, tokens: TOKENS })),
  );

  await openai.embeddings.create({ model: 'text-embedding-3-small', input: 'Hi' });
  expect((await anthropic.messages.countTokens(MESSAGE)).input_tokens).toBe(2130);
  expect((await openai.models.list()).data).toEqual([{ id: 'large' }]);
  const rest = (await audited(world, 9)).slice(6);
  expect(rest.map(({ tokens }) => tokens?.input)).toEqual([TOKENS.input, undefined, undefined]);
  expect(statSync(join(world.home, 'api-audit.jsonl')).mode & 0o777).toBe(0o600);
  expect(world.read('state/api-audit.jsonl')).not.toMatch(/Hello|"Hi"/);
  expect(world.relayLog).not.toMatch(/"warn"|Error|Warning/);
});

test('each piece of a stream is handed on as it is, before the next one exists', async ({ proxy, world }) => {
  await proxy.start();
  proxy.provider.answer = ({ response }) => openStream(response);
  const answer = await proxy.call();
  const { response } = proxy.provider.received[0];
  const whole = Buffer.from([': héllo\n\n', ...messageEvents()].join('').replaceAll('\n', '\r\n'));
  for (let at = 0; at < whole.length; at += 4) {
    const piece = whole.subarray(at, at + 4);
    response.write(piece);
    expect((await once(answer, 'data'))[0]).toEqual(piece);
  }
  response.end();
  await once(answer, 'end');
  expect(answer.headers).toMatchObject({ 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' });
  expect(await audited(world)).toMatchObject([{ tokens: TOKENS }]);
});

test("a large request and the provider's headers arrive as sent, and the relay's own do not", async ({
  proxy,
}) => {
  await proxy.start();
  const limits = { 'anthropic-ratelimit-unified-status': 'allowed', 'x-should-retry': 'true' };
  proxy.provider.answer = ({ response }) => sendJson(response, 200, {}, { ...limits, 'set-cookie': 'a=b' });
  const body = Buffer.alloc(5 * MEGABYTE, 'not JSON \xff', 'latin1');
  const passed = { 'anthropic-beta': 'one,two', 'content-encoding': 'zstd', 'user-agent': 'claude-cli/2' };
  const kept = {
    ...{ host: 'localhost', cookie: 'login=1', 'beckon-token': 'a', 'x-forwarded-host': 'other.invalid' },
    ...{ 'x-http-method-override': 'DELETE', connection: 'close, x-hop', 'x-hop': '1' },
  };
  const { headers } = await proxy.call({
    body,
    headers: { ...passed, ...kept, 'accept-encoding': 'zstd, br;q=0.5' },
  });
  expect(headers).toMatchObject(limits);
  expect(headers['set-cookie']).toBeUndefined();
  const [received] = proxy.provider.received;
  expect(received.body.equals(body)).toBe(true);
  expect(received.headers).toEqual({
    ...passed,
    host: new URL(proxy.provider.url).host,
    connection: 'keep-alive',
    'x-api-key': REAL_KEYS.anthropic,
    'anthropic-version': '2023-06-01',
    'accept-encoding': 'br;q=0.5',
    'content-length': String(body.length),
  });
});

test('a compressed answer stays compressed, and is counted', async ({ proxy, world }) => {
  await proxy.start();
  const ways = { gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync, unknown: Buffer.from };
  for (const [encoding, pack] of Object.entries(ways)) {
    const packed = pack(JSON.stringify(messageOf('large')));
    proxy.provider.answer = ({ response }) =>
      response.writeHead(200, { 'content-encoding': encoding }).end(packed);
    const answer = await proxy.call({ headers: { 'accept-encoding': encoding } });
    expect([answer.headers['content-encoding'], await buffer(answer)]).toEqual([encoding, packed]);
  }
  proxy.provider.answer = ({ response }) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end('damaged');
  expect(await text(await proxy.call())).toBe('damaged');
  const counted = (await audited(world, 5)).map(({ tokens }) => tokens);
  expect(counted).toEqual([TOKENS, TOKENS, TOKENS, undefined, undefined]);
});

test.for(['identity', 'gzip'])(
  'a client that leaves ends the call upstream, and what it had used is counted (%s)',
  async (encoding, { proxy, world }) => {
    await proxy.start();
    proxy.provider.answer = ({ response }) => {
      response.writeHead(200, { 'content-type': 'text/event-stream', 'content-encoding': encoding });
      if (encoding === 'identity') return response.write(messageEvents()[0]);
      const gzip = createGzip();
      gzip.pipe(response);
      gzip.write(messageEvents()[0], () => gzip.flush());
    };
    for await (const event of await proxy.anthropic().messages.create({ ...MESSAGE, stream: true })) {
      expect(event.type).toBe('message_start');
      break;
    }
    await until('the upstream to be left', () => proxy.provider.received[0].response.destroyed);
    expect(await audited(world)).toMatchObject([{ outcome: 'left', tokens: { ...TOKENS, output: 1 } }]);
  },
);

test('a client that leaves before any answer ends the call too', async ({ proxy, world }) => {
  await proxy.start();
  proxy.provider.answer = () => {};
  const sent = proxy.send().on('error', () => {});
  const { response } = await until('the request', () => proxy.provider.received[0]);
  sent.destroy();
  await once(response, 'close');
  expect(await audited(world)).toMatchObject([{ outcome: 'left' }]);
  expect(world.relayLog).not.toMatch(/"warn"|Error/);
});

test('a client that does not read holds the upstream back, and then gets every byte', async ({
  proxy,
  world,
}) => {
  await proxy.start();
  const ping = `: ${'x'.repeat(MEGABYTE - 4)}\n\n`;
  let written = 0;
  proxy.provider.answer = async ({ response }) => {
    openStream(response);
    for (; written < 96; written++) if (!response.write(ping)) await once(response, 'drain');
    response.end();
  };
  const answer = await proxy.call();
  // A relay that buffered would take in more with each of these turns of its loop.
  for (let turn = 0; turn < 300; turn++) await world.api('GET', '/health');
  expect(written).toBeLessThan(48);
  let size = 0;
  for await (const chunk of answer) size += chunk.length;
  expect(size).toBe(96 * MEGABYTE);
});

test("an error is the provider's own, word for word, but for the real key", async ({ proxy, world }) => {
  await proxy.start({ audit: { bodies: true } });
  const overloaded = '{ "type": "error",\n "error": {"type": "overloaded_error", "message": "Overloaded"} }';
  proxy.provider.answer = ({ response }) => response.writeHead(529, { 'retry-after': '3' }).end(overloaded);
  const answer = await proxy.call();
  expect([answer.statusCode, answer.headers['retry-after'], await text(answer)]).toEqual([
    529,
    '3',
    overloaded,
  ]);

  const quoting = gzipSync(JSON.stringify({ error: { message: `Wrong key: ${REAL_KEYS.openai}` } }));
  const headers = { 'content-encoding': 'gzip', 'content-length': quoting.length, 'x-got': REAL_KEYS.openai };
  proxy.provider.answer = ({ response }) => response.writeHead(401, headers).end(quoting);
  const error = await proxy
    .openai()
    .responses.create(PROMPT)
    .catch((thrown) => thrown);
  expect([error.message, error.headers.get('x-got')]).toEqual(['401 Wrong key: [secret]', null]);
  expect(await audited(world, 2)).toMatchObject([
    { status: 529, error: 'overloaded_error' },
    { status: 401 },
  ]);
  expect(world.read('state/api-audit.jsonl') + world.relayLog).not.toContain(REAL_KEYS.openai);
});

test('an answer that breaks off does not look whole, and a missing upstream is named', async ({
  proxy,
  world,
}) => {
  await proxy.start();
  proxy.provider.answer = ({ response }) => response.write(messageEvents()[0]);
  const answer = await proxy.call();
  await once(answer, 'data');
  proxy.provider.stop();
  await expect(text(answer)).rejects.toThrow('aborted');
  const missing = await proxy.call({
    body: Buffer.alloc(2 * MEGABYTE),
    headers: { connection: 'keep-alive' },
  });
  expect([missing.statusCode, missing.headers['x-should-retry']]).toEqual([502, 'true']);
  expect((await json(missing)).error.message).toContain(`${new URL(proxy.provider.url).host} did not answer`);
  expect(await audited(world, 2)).toMatchObject([
    { outcome: 'broken', tokens: { input: TOKENS.input } },
    { outcome: 'unreachable', status: 502 },
  ]);
});

test('a redirect is neither followed nor handed on', async ({ proxy, world }) => {
  await proxy.start();
  const other = await new Provider().start();
  world.cleanUps.push(() => other.stop());
  proxy.provider.answer = ({ response }) =>
    response.writeHead(307, { location: `${other.url}/v1/messages` }).end();
  await expect(proxy.anthropic().messages.create(MESSAGE)).rejects.toThrow(/502.*redirect/);
  expect([proxy.provider.received.length, other.received.length]).toEqual([1, 0]);
});

test('only the endpoints of models are reached, and only at the configured upstream', async ({
  proxy,
  world,
}) => {
  await proxy.start({ openai: { upstream: `${proxy.provider.url}/team/api/`, key: REAL_KEYS.openai } });
  const other = await new Provider().start();
  world.cleanUps.push(() => other.stop());
  const { host } = new URL(other.url);
  const refused = [
    'GET /proxy/anthropic/v1/organizations/api_keys',
    'POST /proxy/anthropic/v1/messages/batches',
    'GET /proxy/anthropic/v1/messages',
    'GET /proxy/anthropic/v1/models/../files',
    'GET /proxy/anthropic/v1/models/a%2f..%2f..%2ffiles',
    'GET /proxy/anthropic/v1/models/..;',
    'POST /proxy/openai/v1/organization/admin_api_keys',
    'POST /proxy/openai/v1/realtime/client_secrets',
    'GET /proxy/openai/v1/responses/resp_1',
    'DELETE /proxy/openai/v1/models/tuned',
    `POST /proxy/openai//${host}/v1/responses`,
    `POST /proxy/openai/@${host}/v1/responses`,
    `POST /proxy/openai/${other.url}/v1/responses`,
    'POST /proxy/openai',
  ];
  for (const [method, path] of refused.map((line) => line.split(' ')))
    expect((await proxy.call({ method, path })).statusCode, path).toBe(403);
  const escaped = await proxy.call({ method: 'GET', path: '/proxy/anthropic/v1/models/%2e%2e/files' });
  expect(escaped.statusCode).toBe(400);
  expect((await proxy.call({ headers: { host: 'other.invalid' } })).statusCode).toBe(403);
  expect(proxy.provider.received).toEqual([]);

  await proxy.call({ path: `${other.url}/proxy/openai/v1/responses?a=b`, headers: { host } });
  await proxy.call({ path: '/proxy/openai/responses' });
  expect(proxy.provider.received.map(({ url }) => url)).toEqual([
    '/team/api/responses?a=b',
    '/team/api/responses',
  ]);
  expect(other.received).toEqual([]);
});

test('bodies are audited if asked for, without keys, in files of bounded size', async ({ proxy, world }) => {
  await proxy.start({ audit: { bodies: true, max_mb: 5 } });
  const content = `Use\n${proxy.key} or\nsk-ant-${'a1'.repeat(20)}`;
  await proxy.anthropic().messages.create({ ...MESSAGE, messages: [{ role: 'user', content }] });
  const [line] = await audited(world);
  expect(JSON.parse(line.request_body).messages[0].content).toMatch(/^Use\nbeckon_•+ or\nsk-ant-•+$/);
  expect(JSON.parse(line.response_body).content[0].text).toBe('Hello');

  const body = JSON.stringify({ ...MESSAGE, system: 'word '.repeat(MEGABYTE / 2) });
  for (let count = 0; count < 6; count++) await text(await proxy.call({ body }));
  await world.stop();
  const files = ['api-audit.jsonl', 'api-audit.jsonl.1'].map((name) => statSync(join(world.home, name)));
  expect(files[0].size + files[1].size).toBeLessThanOrEqual(5 * MEGABYTE);
  expect(files.map(({ mode }) => mode & 0o777)).toEqual([0o600, 0o600]);
  const last = (await audited(world)).at(-1);
  expect([last.request_body.length, last.bodies_cut]).toEqual([MEGABYTE, true]);
});

test('a relay that stops lets a call finish, and ends and counts one that does not', async ({
  proxy,
  world,
}) => {
  await proxy.start();
  const [first, ...rest] = messageEvents();
  proxy.provider.answer = ({ response }) => response.write(first);
  const [short, endless] = [await proxy.call(), await proxy.call()];
  const stopped = world.stop();
  await until(
    'the stop to begin',
    async () => (await proxy.call({ path: '/proxy/anthropic/x' })).statusCode === 503,
  );
  proxy.provider.received[0].response.end(rest.join(''));
  expect(await text(short)).toContain('message_stop');
  await expect(text(endless)).rejects.toThrow('aborted');
  await stopped;
  expect((await audited(world, 2)).slice(-2)).toMatchObject([
    { outcome: 'answered', tokens: TOKENS },
    { outcome: 'stopping', tokens: { output: 1 } },
  ]);
});

test('an HTTPS upstream gets the key only if its certificate is trusted, and may refuse a request unread', async ({
  proxy,
  world,
}) => {
  const { cert, key } = await selfSigned(world, 'localhost');
  const shown = [];
  const upstream = createServer({ cert: readFileSync(cert), key: readFileSync(key) }, (request, response) => {
    shown.push(request.headers['x-api-key']);
    sendJson(response, 413, 'Too large');
  });
  await once(upstream.listen(0, 'localhost'), 'listening');
  world.cleanUps.push(() => upstream.close());
  await proxy.start({
    anthropic: { upstream: `https://localhost:${upstream.address().port}`, key: REAL_KEYS.anthropic },
  });
  expect((await json(await proxy.call())).error.message).toMatch(/self.signed certificate/);
  expect(shown).toEqual([]);

  await world.stop();
  await world.start({ env: { NODE_EXTRA_CA_CERTS: cert } });
  const system = 'word '.repeat(8 * MEGABYTE);
  await expect(proxy.anthropic().messages.create({ ...MESSAGE, system })).rejects.toThrow('413 "Too large"');
  expect(shown).toEqual([REAL_KEYS.anthropic]);
});
