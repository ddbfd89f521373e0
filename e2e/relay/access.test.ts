import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { listenOverSse, listenOverWebSocket, rawRequest } from '../support/streams.ts';
import { test } from '../support/test.ts';
import { sh, TOKEN, until, World } from '../support/world.ts';

const owner = { 'beckon-token': TOKEN };
const askText = sh.ask('TYPE: text', 'PROMPT: Branch name:');

describe('one relay', () => {
  const world = new World();
  beforeAll(async () => {
    world.write('state/config.yaml', 'public_url: https://nuc.example.net/beckon\nallowed_hosts: [nuc.lan]');
    await world.start();
  });
  afterAll(() => world.close());

  async function statusOf(path, headers) {
    const response = await rawRequest(world, path, headers);
    response.destroy();
    return response.statusCode;
  }
  const redeem = (code) => world.api('POST', '/pairings/redeem', { code }, {});

  test.for([
    ['Beckon-Token', owner, 200],
    ['Bearer', { authorization: `bearer ${TOKEN}` }, 200],
    ['Basic', { authorization: `Basic ${btoa(`anyone:${TOKEN}`)}` }, 200],
    ["Beckon-Token beside a proxy's Basic", { ...owner, authorization: `Basic ${btoa('me:proxy')}` }, 200],
    [
      'a wrong Beckon-Token beside a right Bearer',
      { 'beckon-token': 'x', authorization: `Bearer ${TOKEN}` },
      401,
    ],
    ['the start of the token', { 'beckon-token': TOKEN.slice(0, -1) }, 401],
    ['Basic that is not base64', { authorization: 'Basic ***' }, 401],
    ['a cookie', { cookie: `token=${TOKEN}` }, 401],
  ])('a token as %s', async ([, headers, status]) => {
    expect(await statusOf('/panes', headers)).toBe(status);
  });

  test('a refusal opens no pop-up and is never cached', async () => {
    const { headers, body } = await world.api('GET', '/panes', undefined, {});
    expect(body.error.code).toBe('unauthorized');
    expect(headers.has('www-authenticate')).toBe(false);
    expect(headers.get('cache-control')).toContain('no-store');
  });

  test.for([
    ['localhost:1', 200],
    ['[::1]:4380', 200],
    ['NUC.lan:8443', 200],
    ['nuc.example.net', 200],
    ['other.example', 403],
    ['127.0.0.1.other.example', 403],
    ['localhost.other.example', 403],
    ['sub.nuc.lan', 403],
  ])('the Host %s gets %i', async ([host, status]) => {
    expect(await statusOf('/panes', { ...owner, host })).toBe(status);
    expect(await statusOf('/health', { host })).toBe(status);
  });

  test('an Origin must be the very Host, the public address, or an extension', async () => {
    const from = (origin, more = {}) => statusOf('/panes', { ...owner, origin, ...more });
    expect(await from(world.url)).toBe(200);
    expect(await from('https://nuc.lan', { host: 'nuc.lan' })).toBe(200);
    expect(await from('https://nuc.example.net')).toBe(200);
    expect(await from('chrome-extension://abcdef')).toBe(200);
    expect(await from('http://127.0.0.1:3000')).toBe(403);
    expect(await from('http://nuc.example.net')).toBe(403);
    expect(await from('null')).toBe(403);
  });

  test('the WebSocket is closed to other sites and to DNS rebinding', async () => {
    const connect = (headers) => listenOverWebSocket(world, '', headers);
    await expect(connect({})).rejects.toThrow('401');
    await expect(connect({ ...owner, origin: 'https://other.example' })).rejects.toThrow('403');
    const rebound = { ...owner, host: 'other.example', origin: 'http://other.example' };
    await expect(connect(rebound)).rejects.toThrow('403');
  });

  test('a ticket opens the WebSocket once, and nothing else', async () => {
    const { ticket } = (await world.api('POST', '/tickets')).body;
    expect(await statusOf(`/panes?ticket=${ticket}`, {})).toBe(401);
    expect(await statusOf('/panes', { 'beckon-token': ticket })).toBe(401);
    await (await listenOverWebSocket(world, `?ticket=${ticket}`, {})).first('snapshot');
    await expect(listenOverWebSocket(world, `?ticket=${ticket}`, {})).rejects.toThrow('401');
  });

  test('a pairing code works once, however it is typed, and the token is stored hashed', async () => {
    const { code, url } = (await world.api('POST', '/pairings', { name: 'Phone' })).body;
    expect(url).toBe(`https://nuc.example.net/beckon/#pair=${code}`);
    const { token, device } = (await redeem(` ${code.toLowerCase().replace('-', ' ')}`)).body;
    expect((await redeem(code)).status).toBe(401);

    const session = (await world.api('GET', '/session', undefined, { 'beckon-token': token })).body;
    expect(session).toMatchObject({
      scope: 'write',
      read_only: false,
      logs_keep_ms: 14 * 24 * 3_600_000,
      device: { id: device.id, name: 'Phone' },
    });
    const stored = ['beckon.db', 'beckon.db-wal']
      .map((name) => readFileSync(join(world.home, name)))
      .join('');
    expect(stored).toContain(device.id);
    expect(stored).not.toContain(token);
  });

  test('no two senders share a name in the audit log', async () => {
    const names = [];
    for (const name of ['Tablet', 'Tablet', 'owner']) names.push((await world.pair({ name })).device.name);
    expect(names).toEqual(['Tablet', 'Tablet 2', 'owner 2']);
  });

  test('guessing codes is cut off, but does not keep the owner from pairing', async () => {
    const { code } = (await world.api('POST', '/pairings')).body;
    for (let guess = 0; guess < 10; guess++) expect((await redeem(`AAAA-000${guess}`)).status).toBe(401);
    const limited = await redeem(code);
    expect(limited.status).toBe(429);
    expect(Number(limited.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await world.pair()).token).toBeTruthy();
  });

  test('revoking a device ends its token, streams, tickets and pairings', async () => {
    const { device, headers } = await world.pair();
    const streams = [await listenOverSse(world, '', headers), await listenOverWebSocket(world, '', headers)];
    const bystander = await listenOverSse(world);
    const { ticket } = (await world.api('POST', '/tickets', undefined, headers)).body;
    const { code } = (await world.api('POST', '/pairings', {}, headers)).body;

    expect((await world.api('DELETE', `/devices/${device.id}`)).status).toBe(204);
    await until('its streams to close', () => streams.every((stream) => stream.closed));
    expect(await statusOf('/panes', headers)).toBe(401);
    expect((await redeem(code)).status).toBe(401);
    await expect(listenOverWebSocket(world, `?ticket=${ticket}`, {})).rejects.toThrow('401');
    expect(bystander.closed).toBe(false);
  });

  test('a request that was begun before its device was revoked is refused', async () => {
    const { device, headers } = await world.pair();
    const slow = request(`${world.url}/pairings`, { method: 'POST', headers });
    slow.write('{');
    await until('the request to be let in', async () => {
      const devices = (await world.api('GET', '/devices')).body;
      return devices.find(({ id }) => id === device.id).last_seen_at;
    });
    await world.api('DELETE', `/devices/${device.id}`);
    const [response] = await once(slow.end('}'), 'response');
    expect(response.resume().statusCode).toBe(401);
  });

  test('a read-only device can look and sign out, and nothing else', async () => {
    const pane = await world.open(askText + sh.drain);
    const { screen_id, turn_id } = await pane.waiting();
    const other = await world.pair();
    const { device, headers } = await world.pair({ name: 'Wall display', scope: 'read' });
    const changes = [
      ['POST', `${pane.path}/input`, { type: 'text', value: 'x' }],
      ['POST', `${pane.path}/messages`, { text: 'x' }],
      ['POST', `${pane.path}/interrupt`, { turn_id }],
      ['POST', `${pane.path}/keys`, { screen_id, keys: ['Enter'] }],
      ['POST', `${pane.path}/seen`],
      ['PATCH', pane.path, { muted: true }],
      ['DELETE', pane.path],
      ['POST', '/pairings'],
      ['POST', '/demo'],
      ['DELETE', '/demo'],
      ['DELETE', `/devices/${other.device.id}`],
    ];
    for (const [method, path, body] of changes) {
      const refusal = await world.api(method, path, body, headers);
      expect([refusal.status, refusal.body.error?.code], `${method} ${path}`).toEqual([403, 'read_only']);
    }
    const audit = (await world.api('GET', '/audit?device=Wall+display', undefined, headers)).body;
    expect(audit.map(({ state }) => state)).toEqual(Array(4).fill('refused'));
    expect(world.read('got')).toBe('');
    expect((await world.api('DELETE', `/devices/${device.id}`, undefined, headers)).status).toBe(204);
  });

  test('a pairing printed in a watched pane cannot be read from its log', async () => {
    const command = `BECKON_HOME=${world.home} ${process.execPath} ${world.bin} pair`;
    const pane = await world.open(`${sh.await('pair')}${command} | tee printed; exec sleep 99`);
    await pane.listed();
    world.write('pair', '');
    const [, code] = await until('the code', () => /Code: (\S{9})\n/.exec(world.read('printed')));
    await until('the log', async () => (await pane.log()).some((line) => line.includes('Code: ')));
    const log = (await pane.log()).join('\n');
    for (const half of code.split('-')) expect(log).not.toContain(half);
    expect(log.split('\n').filter((line) => line.includes('▀') && line.includes('▄'))).toEqual([]);
  });

  test('the app is open to all: compressed, cached by its hashes, under a strict policy', async () => {
    const page = await world.api('GET', '/', undefined, {});
    expect(page.headers.get('cache-control')).toBe('no-cache');
    expect(page.headers.get('x-content-type-options')).toBe('nosniff');
    expect(page.headers.get('content-security-policy')).toBe(
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
        "manifest-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    );
    const [, script] = /src="\.(\/assets\/[^"]+\.js)"/.exec(page.body);
    const { headers } = await world.api('GET', script, undefined, {});
    expect(headers.get('content-encoding')).toMatch(/br|gzip/);
    expect(headers.get('cache-control')).toContain('immutable');
    expect(await statusOf('/assets/gone.js', {})).toBe(404);
    expect(await statusOf('/assets/..%2f..%2fserver/main.js', {})).toBe(404);
  });
});

test('--read-only types nothing, and still pairs a device to look', async ({ world }) => {
  await world.start({ flags: ['--read-only'] });
  const pane = await world.open(askText + sh.drain);
  await pane.waiting();
  const { headers } = await world.pair();
  expect((await world.api('GET', '/session', undefined, headers)).body.read_only).toBe(true);
  expect((await pane.answer({ type: 'text', value: 'x' })).body.error.code).toBe('read_only');
  expect(world.read('got')).toBe('');
});

test('without BECKON_TOKEN one is made, kept private and never printed', async ({ world }) => {
  const env = { BECKON_TOKEN: undefined };
  await world.start({ env });
  const token = world.read('state/token').trim();
  const { code } = (await world.api('POST', '/pairings', {}, { 'beckon-token': token })).body;
  const device = (await world.api('POST', '/pairings/redeem', { code }, {})).body;
  expect(world.relayLog).not.toContain(token);
  expect(statSync(world.home).mode & 0o777).toBe(0o700);
  for (const name of ['token', 'relay.json'])
    expect(statSync(join(world.home, name)).mode & 0o777).toBe(0o600);

  await world.stop('SIGKILL');
  await world.start({ env });
  for (const kept of [token, device.token]) {
    expect((await world.api('GET', '/panes', undefined, { 'beckon-token': kept })).status).toBe(200);
  }
});

test("the owner's token reaches neither the disk nor a child process", async ({ world }) => {
  const spy = `#!/bin/sh\nenv >> ${world.dir}/environments\nPATH='${process.env.PATH}' exec tmux "$@"\n`;
  world.write('spy/tmux', spy, 0o755);
  const env = { PATH: `${world.dir}/spy:${process.env.PATH}`, COPY: `Bearer ${TOKEN}` };
  await world.start({ flags: ['--demo'], env });
  expect(world.read('environments')).toContain('BECKON_HOME=');
  expect(world.read('environments')).not.toContain(TOKEN);
  const files = readdirSync(world.home, { withFileTypes: true }).filter((entry) => entry.isFile());
  for (const { name } of files) expect(world.read(`state/${name}`), name).not.toContain(TOKEN);
});
