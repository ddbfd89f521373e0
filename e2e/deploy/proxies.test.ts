import { chromium } from 'playwright-core';
import { describe, expect } from 'vitest';
import { DESKTOP, goTo, launchOptions } from '../support/app.ts';
import { openTerminalIn } from '../support/attach.ts';
import { consult } from '../support/doctor.ts';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';
import { cookieOf } from './authelia.ts';
import { openClient } from './client.ts';
import { deploy, PROXY_SECRET } from './proxies.ts';

const asks = sh.ask('TYPE: text', 'PROMPT: Branch name?') + sh.take + sh.drain;

function launchOnLocalhost() {
  const options = launchOptions();
  const args = options.args.map((flag) => flag.replace('rules=', 'rules=MAP localhost 127.0.0.1, '));
  return chromium.launch({ ...options, args });
}

describe.each(['caddy', 'nginx', 'traefik'])('behind %s', (name) => {
  test('ten streams on one HTTP/2 connection and a WebSocket hear a question, and its answer arrives', async ({
    world,
  }) => {
    const { origin, ca, login } = await deploy(world, name);
    const client = await openClient(origin, ca, { ...login, origin });
    expect(client.protocol).toBe('h2');
    const { code, url } = (await world.api('POST', '/pairings', {})).body;
    expect(url).toBe(`${origin}/#pair=${code}`);
    const device = {
      'beckon-token': (await client.call('POST', '/pairings/redeem', {}, { code })).body.token,
    };

    const streams = await Promise.all(Array.from({ length: 10 }, () => client.listen(device)));
    const { ticket } = (await client.call('POST', '/tickets', device)).body;
    streams.push(await client.openSocket(`?ticket=${ticket}`, {}));
    const pane = await world.open(asks);
    const { prompt_id, pane_id } = await pane.waiting();
    for (const heard of streams) await heard.first('pane_update', (event) => event.prompt_id === prompt_id);

    const answer = { type: 'text', value: 'fix/é', prompt_id };
    const path = `/panes/${encodeURIComponent(pane_id)}/input`;
    expect(path).toContain('%25');
    expect((await client.call('POST', path, device, answer)).status).toBe(200);
    await expect.poll(() => world.read('got')).toBe('fix/é\n');

    const largest = { name: 'x'.repeat(1024 * 1024 - 20) };
    expect((await client.call('POST', '/pairings', device, largest)).body.error.code).toBe('invalid');
    await world.stop();
    expect((await client.call('GET', '/health')).status).toBe(502);
    await world.start();
    await (await client.listen(device)).first('snapshot');
  });

  test('the doctor finds the way sound', async ({ world }) => {
    const { caFile, login } = await deploy(world, name);
    const flags = login.cookie ? ['--cookie-file', world.write('cookie', login.cookie)] : [];
    const { exitCode, of } = await consult(world, { flags, env: { NODE_EXTRA_CA_CERTS: caFile } });
    expect(of('address')).toMatch(/^ok: .* leads to this relay/);
    expect(of('https')).toMatch(/^ok: The certificate is trusted.*$/);
    expect(of('streaming')).toMatch(/^ok: Server-sent.*\nok: A WebSocket/);
    expect(exitCode).toBe(0);
  });

  test('the app pairs in Chromium, shows a question, and opens a terminal', async ({
    world,
    onTestFinished,
  }) => {
    const { origin, login } = await deploy(world, name);
    const browser = await launchOnLocalhost();
    onTestFinished(() => browser.close());
    const context = await browser.newContext({
      ...DESKTOP,
      ignoreHTTPSErrors: true,
      serviceWorkers: 'block',
    });
    if (login.cookie) await context.addCookies([{ name: 'authelia_session', value: 'ada', url: origin }]);
    const page = await context.newPage();
    await page.goto((await world.api('POST', '/pairings', {})).body.url);
    await page.getByText('Live', { exact: true }).waitFor();
    const pane = await world.open(asks);
    await page.getByText('Branch name?').first().waitFor();
    const protocol = await page.evaluate(() => performance.getEntriesByType('navigation')[0].nextHopProtocol);
    expect(protocol).toBe('h2');
    await goTo(page, `#/panes/${(await pane.get()).uid}`);
    const { screen } = await openTerminalIn(page);
    await expect.poll(screen).toContain('Branch name?');
    await page.keyboard.type('fix\n');
    await expect.poll(() => world.read('got')).toBe('fix\n');
  });
});

test("Authelia's user gets in with no token, and a name that a visitor claims does not", async ({
  world,
}) => {
  const { origin, ca, login, authelia } = await deploy(world, 'traefik');
  const client = await openClient(origin, ca);
  const statusFor = async (headers) => (await client.call('GET', '/session', headers)).status;
  const claim = { 'remote-user': 'ada', 'beckon-proxy-secret': PROXY_SECRET };
  expect(await statusFor(login)).toBe(200);
  expect(await statusFor(claim)).toBe(302);
  expect(await statusFor({ ...claim, cookie: cookieOf('bypass') })).toBe(401);
  expect(await statusFor({ ...claim, cookie: cookieOf('eve') })).toBe(401);
  expect(await statusFor({ ...login, ...(await world.pair()).headers })).toBe(200);
  expect(JSON.stringify(authelia.asked)).not.toMatch(/beckon-token|beckon-proxy-secret/);

  const sibling = { ...login, origin: 'https://blog.example.net' };
  expect((await client.call('POST', '/pairings', sibling)).status).toBe(403);
  await expect(client.openSocket('', sibling)).rejects.toThrow('403');
  await (await client.openSocket('', { ...login, origin })).first('snapshot');
});
