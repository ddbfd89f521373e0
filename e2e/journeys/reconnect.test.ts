import { expect } from 'vitest';
import { button, card, see, setHidden, test } from '../support/browser.ts';
import { openProxy } from '../support/proxy.ts';
import { visitThroughProxy } from '../support/tunnel.ts';
import { sh } from '../support/world.ts';

const DEPLOY = sh.ask('TYPE: confirm', 'MESSAGE: Deploy?') + sh.take;

test('an answer given while the relay restarts arrives once', async ({ world, visit }) => {
  await world.start();
  await world.open(DEPLOY + sh.ask('TYPE: text', 'PROMPT: Notes?') + sh.drain);
  const page = await visit();
  await card(page, 'Deploy?').waitFor();
  await world.stop('SIGKILL');
  await see(page, /^(Reconnecting|Offline, as of)/);
  await button(page, 'Approve').tap();
  await see(card(page, 'Deploy?'), 'Queued');

  await world.start();
  await card(page, 'Notes?').waitFor();
  await see(page, /^Live$/);
  expect(world.read('got')).toBe('yes\n');
});

test('under a sub-path, a stream that died in the background is replaced', async ({ world, visit }) => {
  await world.start();
  const { page, proxy } = await visitThroughProxy(world, visit, '/x/');
  proxy.goSilent();
  await setHidden(page, true);
  await (await world.open(DEPLOY + sh.drain)).waiting();
  expect(await card(page, 'Deploy?').count()).toBe(0);
  proxy.restore();
  await setHidden(page, false);
  await button(page, 'Approve').tap();
  await expect.poll(() => world.read('got')).toBe('yes\n');
  await page.getByRole('link', { name: /s0/ }).tap();
  await see(page, 'taken');
  expect(proxy.strays).toEqual([]);
});

test('a link that goes silent is noticed, and the page alone sends what was tapped into it', async ({
  world,
  visit,
}) => {
  await world.start();
  await (await world.open(DEPLOY + DEPLOY + sh.drain)).waiting();
  const { page, proxy } = await visitThroughProxy(world, visit);
  // Granting one permission denies the rest, Background Sync among them.
  await page.context().grantPermissions(['notifications']);
  proxy.goSilent();
  await button(page, 'Approve').tap();
  await see(page, /^Offline, as of \d/);
  await see(card(page, 'Deploy?'), 'Beckon must be open to send it.');
  // A new try leaves the browser while the first still hangs.
  await expect
    .poll(() => proxy.hanging().filter((url) => url.includes('/events/poll')).length)
    .toBeGreaterThan(1);
  proxy.restore();
  await see(page, 'Answered');
  expect(world.read('got')).toBe('yes\n');
});

test('behind a proxy that holds streams back, questions and output come by polling', async ({
  world,
  visit,
}) => {
  await world.start();
  const proxy = await openProxy(world);
  proxy.holdStreams();
  const page = await visit({ base: proxy.url });
  await world.open(`${DEPLOY}${sh.await('go')}seq 100 140; ${sh.drain}`);
  await card(page, 'Deploy?').getByRole('link').first().tap();
  await button(page, 'Approve').tap();
  await see(page, 'taken');
  world.write('go', '');
  await see(page.locator('bk-terminal'), '140');
  expect(await page.getByText('Live', { exact: true }).count()).toBe(1);
});

test('an expired sign-in says so, gets past the service worker, and keeps the outbox', async ({
  world,
  visit,
}) => {
  await world.start();
  await (await world.open(DEPLOY + sh.drain)).waiting();
  const { page, proxy } = await visitThroughProxy(world, visit, '/x/');
  proxy.demandLogin();
  await page.reload();
  await button(page, 'Approve').tap();
  await see(card(page, 'Deploy?'), 'It goes once you have signed in again.');

  await button(page, 'Sign in again').tap();
  await button(page, 'Log in').tap();
  await expect.poll(() => world.read('got')).toBe('yes\n');
  await see(page, /^Live$/);
  expect(page.url()).toBe(`${proxy.url}#/`);
});
