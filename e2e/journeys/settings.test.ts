import { expect } from 'vitest';
import { MESSAGE, ProxyBench } from '../support/api-proxy.ts';
import { button, DESKTOP, goTo, see, stored, test } from '../support/browser.ts';
import { Provider } from '../support/provider.ts';
import { sh } from '../support/world.ts';

test('a device is paired from Settings, and revoked with its draft kept', async ({ world, visit }) => {
  await world.start();
  await world.open(sh.ask('TYPE: text', 'PROMPT: Release name?') + sh.drain);
  const [desktop, phone] = await Promise.all([visit({ device: DESKTOP }), visit({ pair: false })]);
  await goTo(desktop, '#/settings');
  await button(desktop, 'Pair another device').click();
  await desktop.getByRole('img', { name: /QR code/ }).waitFor();
  await phone.getByLabel('Pairing code').fill(await desktop.locator('.code').innerText());
  await button(phone, 'Pair').tap();
  await phone.getByLabel('Your answer').fill('Otter');

  await button(desktop, /^Revoke /).click();
  await button(desktop.getByRole('dialog'), 'Revoke').click();
  await see(phone, "This device's access was revoked.");
  expect(await stored(phone)).toContain('Otter');
  expect(await stored(phone)).not.toMatch(/Release name|token/);

  await desktop.getByLabel('Light').check();
  await desktop.reload();
  await button(desktop, 'Sign out').click();
  expect(await desktop.evaluate(() => getComputedStyle(document.body).colorScheme)).toBe('light');
  await button(desktop.getByRole('dialog'), 'Sign out').click();
  await see(desktop, 'Pair this device');
  expect((await world.api('GET', '/devices')).body).toEqual([]);
});

test('the checklist says which agents have hooks', async ({ world, visit }) => {
  await world.start();
  const phone = await visit();
  await goTo(phone, '#/settings');
  await see(phone, 'No hooks');
  await world.beckon(['hooks', 'install', 'claude', 'gemini']);
  await phone.reload();
  await see(phone, 'Hooks for Claude Code and Gemini CLI');
});

test('the checklist says whether the API proxy is on, and what its calls have met', async ({
  world,
  visit,
}) => {
  await world.start();
  const phone = await visit();
  await goTo(phone, '#/settings');
  await see(phone, 'No API proxy');
  await world.stop();

  const provider = new Provider();
  await provider.start();
  world.cleanUps.push(() => provider.stop());
  const proxy = new ProxyBench(world, provider);
  await proxy.start({ openai: { upstream: provider.url, key_env: 'NOT_SET' } });
  const row = (name) => phone.getByRole('listitem').filter({ hasText: `API proxy for ${name}` });
  await phone.reload();
  await see(row('Anthropic'), 'No call has gone to');
  await see(row('OpenAI'), 'key_env');

  await proxy.anthropic().messages.create(MESSAGE);
  await phone.reload();
  await see(row('Anthropic'), 'last answered at');
});
