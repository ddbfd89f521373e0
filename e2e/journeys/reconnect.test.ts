import { expect } from 'vitest';
import { button, card, see, setHidden, test } from '../support/browser.ts';
import { openProxy } from '../support/proxy.ts';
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

test('a lost response is not taken for a lost answer', async ({ world, visit }) => {
  await world.start();
  await world.open(DEPLOY + DEPLOY + sh.drain);
  const page = await visit();
  const loseResponse = async (route) => {
    await route.fetch();
    await route.abort();
  };
  await page.route('**/input', loseResponse, { times: 1 });
  await button(page, 'Approve').tap();
  await see(page, 'Answered');
  expect(world.read('got')).toBe('yes\n');
});

test('under a sub-path, a stream that died in the background is replaced', async ({ world, visit }) => {
  await world.start();
  const proxy = await openProxy(world, '/x/');
  const page = await visit({ base: proxy.url });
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

  proxy.demandLogin();
  await button(page, 'Sign in again').waitFor();
});
