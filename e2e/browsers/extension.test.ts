import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { test } from '../support/test.ts';
import { ROOT, sh, until } from '../support/world.ts';
import { startFirefox } from './firefox.ts';

test('the Firefox build pairs, shows the count and answers', async ({ world }) => {
  await world.start();
  const home = join(world.dir, 'firefox');
  mkdirSync(home, { mode: 0o700 });
  const uuid = randomUUID();
  const browser = await startFirefox(home, {
    // Without it, WebDriver may not open an extension's pages.
    args: ['--remote-allow-system-access'],
    preferences: { 'extensions.webextensions.uuids': JSON.stringify({ 'toolbar@beckon': uuid }) },
  });
  onTestFinished(() => browser.close());
  await browser.installExtension(join(ROOT, 'dist/extension/beckon-firefox.zip'));

  async function open(name) {
    const page = await browser.newPage();
    // Firefox reports no load of such a page.
    page.goto(`moz-extension://${uuid}/${name}.html`).catch(() => {});
    await until(name, () => page.evaluate((tag) => !!document.querySelector(tag)?.shadowRoot, `bk-${name}`));
    await page.bringToFront();
    return page;
  }
  const options = await open('options');
  const badge = () => options.evaluate(() => chrome.action.getBadgeText({}));
  await (await options.waitForSelector('>>> #link')).type(
    (await world.api('POST', '/pairings', {})).body.url,
  );
  await (await options.waitForSelector('>>> form button')).click();
  await expect.poll(() => options.evaluate(() => chrome.action.getTitle({}))).toBe('Beckon: all is well');

  const asks = (prompt) => sh.ask('TYPE: confirm', `PROMPT: ${prompt}`) + sh.take + sh.drain;
  await (await world.open(asks('Deploy?'))).waiting();
  await world.open(asks('Migrate?'));
  await expect.poll(badge).toBe('2');

  const popup = await open('popup');
  await until('the answer', async () => world.read('got') || popup.keyboard.press('2'));
  await expect.poll(badge).toBe('1');
  expect(world.read('got')).toBe('no\n');

  await world.stop();
  await expect.poll(badge).toBe('');
  await world.start();
  await expect.poll(badge).toBe('1');
});
