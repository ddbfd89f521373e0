import { expect } from 'vitest';
import { button, DESKTOP, goTo, see, stored, test } from '../support/browser.ts';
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
