import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorBodySchema } from '@beckon/shared/protocol/error';
import { auditEntrySchema } from '@beckon/shared/protocol/input';
import { outputSchema, searchResultSchema } from '@beckon/shared/protocol/output';
import { paneSchema } from '@beckon/shared/protocol/pane';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { PaneHandle } from '../support/pane-handle.ts';
import { ROOT, sh, TOKEN, until, World } from '../support/world.ts';

const world = new World();
const askText = sh.ask('TYPE: text', 'PROMPT: Branch name:');
let description: { paths: object; components: { schemas: object } };
let asking: PaneHandle;

beforeAll(async () => {
  await world.start();
  description = (await world.api('GET', '/openapi.json')).body;
  asking = await world.open(askText + sh.drain);
  await asking.waiting();
});
afterAll(() => world.close());

function operations() {
  return Object.entries(description.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, operation })),
  );
}

test('the description has every route that the manual names, and no other', () => {
  const pages = ['api', 'api-proxy', 'chats', 'conductor', 'usage'];
  const manual = pages.map((page) => readFileSync(join(ROOT, `docs/${page}.md`), 'utf8')).join('\n');
  const named = [...manual.matchAll(/^\| `((?:GET|POST|PUT|PATCH|DELETE) [^`?]+)/gm)].map(
    ([, route]) => route,
  );
  expect(
    operations()
      .map(({ method, path }) => `${method} ${path}`)
      .sort(),
  ).toEqual(named.sort());
});

test('every reference in the description resolves', () => {
  const names = [...JSON.stringify(description).matchAll(/"#\/components\/schemas\/(\w+)"/g)].map(
    ([, name]) => name,
  );
  expect(names).toContain('Pane');
  expect(Object.keys(description.components.schemas)).toEqual(expect.arrayContaining(names));
});

test('every route needs a token, but for the three that say they do not', async () => {
  const open = [];
  for (const { method, path, operation } of operations()) {
    const { status } = await world.api(method, path.replace(/\{\w+\}/, '1'), undefined, {});
    expect(status === 401, `${method} ${path}`).toBe(operation.security === undefined);
    if (status !== 401) open.push(path);
  }
  expect(open).toEqual(['/health', '/pairings/redeem', '/webhooks/{name}']);
});

test('what the routes give is what their schemas say', async () => {
  await asking.answer({ type: 'confirm', value: true });
  const routes = [
    ['/panes', paneSchema.strict().array().nonempty()],
    [`${asking.path}/output`, outputSchema.strict()],
    ['/search?q=branch&pane=&limit=', searchResultSchema.strict()],
    ['/audit?limit=99999', auditEntrySchema.strict().array().nonempty()],
    ['/nowhere', errorBodySchema.strict()],
  ];
  for (const [path, schema] of routes) {
    expect(schema.safeParse((await world.api('GET', path)).body).error, path).toBeUndefined();
  }
});

test('a pane is found by each form of its id', async () => {
  const { uid, pane_id } = await asking.get();
  for (const id of [uid, encodeURIComponent(pane_id), pane_id.slice(1)]) {
    expect((await world.api('GET', `/panes/${id}`)).body.uid, id).toBe(uid);
  }
});

test('an id that was not encoded does not reach another pane', async () => {
  // Decoded, pane %31 would be pane 1.
  const { status, body } = await world.api('POST', `/panes/%3${asking.id.slice(1)}/input`, {
    type: 'text',
    value: 'x',
  });
  expect([status, body.error.message]).toEqual([422, expect.stringContaining('%253')]);
});

test.for(
  [
    ['{"type":', 400, /not JSON/],
    ['type=text&value=x', 400, /not JSON/],
    ['', 422, /^type: .* value: /],
    ['[]', 422, /^body: expected object/],
    ['{"type":"txt","value":"x"}', 422, /^type: .*"text"/],
    ['{"type":"text","value":null}', 422, /^value: expected string or number/],
    ['{"type":"text","value":"x","promptId":"1"}', 422, /^promptId: no such field/],
    [`"${'x'.repeat(1024 * 1024)}"`, 413, /1 MiB/],
  ].map(([body, status, message]) => ({ body, status, message })),
)('a bad body gets $status and $message, and types nothing', async ({ body, status, message }) => {
  const refusal = await asking.answer(body);
  expect(refusal.status).toBe(status);
  expect(refusal.body.error.message).toMatch(message);
  expect(world.read('got')).toBe('');
});

test.for([
  ['/audit?limit=ten', 'limit'],
  ['/audit?state=lost', 'state'],
  ['/search', 'q'],
  ['/panes/0/output?from=-1', 'from'],
  ['/panes/0/output?from=1&from=2', 'from'],
])('%s names the parameter %s', async ([path, name]) => {
  const { status, body } = await world.api('GET', path);
  expect([status, body.error.message.split(':')[0]]).toEqual([422, name]);
});

test('a body that is too large, with a length or without, does not harm the next request', async () => {
  const large = new Blob([' '.repeat(1024 * 1024 + 50_000)]);
  for (const body of [large, large.stream()]) {
    const request = { method: 'PATCH', headers: { 'beckon-token': TOKEN }, body, duplex: 'half' };
    const response = await fetch(world.url + asking.path, request);
    expect((await response.json()).error.code).toBe('too_large');
    for (let count = 0; count < 4; count++) expect((await world.api('GET', '/health')).status).toBe(200);
  }
});

test('a body is read as JSON whatever its content type, but only in UTF-8', async () => {
  const rename = (body, type = {}) =>
    fetch(world.url + asking.path, { method: 'PATCH', headers: { 'beckon-token': TOKEN, ...type }, body });
  const asCurl = await rename('{"name":"a&b=c"}', { 'content-type': 'application/x-www-form-urlencoded' });
  expect((await asCurl.json()).name).toBe('a&b=c');
  const untyped = await rename(Buffer.from('\ufeff{"name":"café"}\r\n'));
  expect((await untyped.json()).name).toBe('café');
  expect((await rename(Buffer.from('{"name":"café"}', 'latin1'))).status).toBe(400);
});

test('a refused reply carries the pane, and its outcome can be fetched again', async () => {
  const reply = { type: 'text', value: 'x', prompt_id: 'earlier', reply_id: 'a/b ü%' };
  const { status, body } = await asking.answer(reply);
  expect([status, body.error.code, body.pane.prompt]).toEqual([409, 'stale_prompt', 'Branch name:']);
  const again = await world.api('GET', `/replies/${encodeURIComponent(reply.reply_id)}`);
  expect([again.status, again.body.error.code]).toEqual([409, 'stale_prompt']);
});

test('a pane can be dismissed once it has closed', async () => {
  const pane = await world.open('exec sleep 99');
  await pane.listed();
  expect((await world.api('DELETE', pane.path)).body.error.code).toBe('still_open');
  await world.tmux('kill-pane', '-t', pane.id);
  await until('the dismissal', async () => (await world.api('DELETE', pane.path)).status === 204);
  expect((await world.api('GET', pane.path)).status).toBe(404);
});
