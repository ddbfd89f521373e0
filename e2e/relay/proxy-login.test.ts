import { expect } from 'vitest';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';

const SECRET = 'proxy-secret-0123456789abcdef';
const ORIGIN = 'https://beckon.example.net';
const ada = { 'remote-user': 'ada', 'beckon-proxy-secret': SECRET };

test("a proxy's user counts only with its secret, from the list, and from Beckon's own pages", async ({
  world,
}) => {
  world.write('state/secret', `${SECRET}\r\n`);
  world.write(
    'state/config.yaml',
    `public_url: ${ORIGIN}\nproxy_login: { users: [ada, zoë], secret_file: secret }`,
  );
  await world.start();
  const read = async (headers) => (await world.api('GET', '/panes', undefined, headers)).status;
  const write = async (headers) => (await world.api('POST', '/pairings', undefined, headers)).status;

  expect(await read(ada)).toBe(200);
  expect(await read({ ...ada, 'remote-user': Buffer.from('zoë').toString('latin1') })).toBe(200);
  expect(await read({ ...ada, authorization: `Basic ${btoa('ada:for the proxy')}` })).toBe(200);
  expect(await read({ 'remote-user': 'ada' })).toBe(401);
  expect(await read({ 'beckon-proxy-secret': SECRET })).toBe(401);
  expect(await read({ 'beckon-token': SECRET })).toBe(401);
  expect(await read({ ...ada, 'beckon-proxy-secret': `${SECRET}x` })).toBe(401);
  expect(await read({ ...ada, 'remote-user': 'eve' })).toBe(401);
  expect(await read({ ...ada, 'remote-user': 'eve, ada' })).toBe(401);

  expect(await read({ ...ada, 'sec-fetch-site': 'same-site' })).toBe(403);
  expect(await write({ ...ada, origin: ORIGIN, 'sec-fetch-site': 'same-origin' })).toBe(200);
  for (const origin of ['https://blog.example.net', world.url, 'chrome-extension://abc', 'null']) {
    expect(await write({ ...ada, origin }), origin).toBe(403);
  }
  expect(await write({ ...ada, 'content-type': 'text/plain; application/json' })).toBe(403);

  const wall = await world.pair({ scope: 'read' });
  expect(await write({ ...ada, ...wall.headers, origin: ORIGIN })).toBe(403);
  await world.api('DELETE', `/devices/${wall.device.id}`);
  expect(await read({ ...ada, ...wall.headers })).toBe(401);

  const { uid, prompt_id } = await (
    await world.open(sh.ask('TYPE: text', 'PROMPT: Name?') + sh.drain)
  ).waiting();
  await world.api(
    'POST',
    `/panes/${encodeURIComponent(uid)}/input`,
    { type: 'text', value: 'x', prompt_id },
    ada,
  );
  expect(JSON.stringify((await world.api('GET', '/audit')).body)).toContain('ada (proxy login)');
});
