import { expect } from 'vitest';
import { button, card, PLAIN_HOST, see, test } from '../support/browser.ts';
import { sh } from '../support/world.ts';

test('the printed link pairs at once, and a second link leaves one device', async ({ world, visit }) => {
  await world.start();
  const page = await visit({ pair: false });
  await page.goto(/http\S+#pair=\S+/.exec(world.relayLog)[0]);
  await see(page, 'No open questions');
  expect(page.url()).toBe(`${world.url}/#/`);
  await page.reload();
  await see(page, 'No open questions');

  const scopes = async () => (await world.api('GET', '/devices')).body.map(({ scope }) => scope);
  await page.goto((await world.api('POST', '/pairings', { scope: 'read' })).body.url);
  await expect.poll(scopes).toEqual(['read']);
  await world.open(sh.ask('TYPE: confirm', 'MESSAGE: Deploy?') + sh.drain);
  await see(card(page, 'Deploy?'), 'This device is read-only.');
  expect(await button(page, 'Approve').isDisabled()).toBe(true);
});

test('a typed code pairs a phone on plain http, after a wrong one', async ({ world, visit }) => {
  world.write('state/config.yaml', `allowed_hosts: [${PLAIN_HOST}]`);
  await world.start();
  await world.open(sh.ask('TYPE: confirm', 'MESSAGE: Deploy?') + sh.take + sh.drain);
  const page = await visit({ pair: false, base: `http://${PLAIN_HOST}:${world.port}/` });
  await page.getByLabel('Pairing code').fill('AAAA-AAAA');
  await button(page, 'Pair').click();
  await see(page.getByRole('alert'), /code/);

  const { code } = (await world.api('POST', '/pairings', {})).body;
  await page.getByLabel('Pairing code').fill(code.toLowerCase());
  await button(page, 'Pair').click();
  await button(page, 'Approve').tap();
  await expect.poll(() => world.read('got')).toBe('yes\n');
});
