import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { button, card, DESKTOP, goTo, see, test } from '../support/browser.ts';
import { sh } from '../support/world.ts';

const ADDRESS = `https://example.com/login?code=${'a'.repeat(150)}`;

test('a long log is followed, scrolled, searched and copied', async ({ world, visit }) => {
  await world.start();
  const burst = `printf '\\e[32mstep\\e[0m %d.\\n' $(seq 1500); echo '<img src=x>'; echo '${ADDRESS}'\n`;
  const pane = await world.open(`${sh.await('go')}${burst}${sh.await('more')}echo later; exec sleep 900`);
  const { uid } = await pane.listed();
  world.write('go', '');
  await expect.poll(() => pane.log()).toContain('<img src=x>');
  const page = await visit({ device: { ...DESKTOP, permissions: ['clipboard-read', 'clipboard-write'] } });
  await page.getByRole('complementary').locator(`a[href$="${uid}"]`).click();
  const log = page.getByRole('region', { name: 'Log' });
  await see(log, '<img src=x>');
  expect(await log.getByRole('link').getAttribute('href')).toBe(ADDRESS);
  world.write('more', '');
  await see(log, 'later');

  await log.hover();
  await page.mouse.wheel(0, -2000);
  await button(page, /more lines above/).click();
  await see(log, 'step 1.');
  await button(page, 'Search').click();
  await page.getByLabel('Search this pane').fill('STEP 7.');
  await see(log.locator('.found'), 'step 7.');
  await button(page, 'Latest').click();
  await see(log, 'later');
  await button(page, 'Text size, wrapping and copying').click();
  await button(page, 'Copy the text').click();
  await see(page, 'Copied');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('step 1499.\nstep 1500.\n');

  const overflows = () => log.evaluate((element) => element.scrollWidth > element.clientWidth);
  expect(await overflows()).toBe(false);
  await page.getByLabel('Wrap lines').uncheck();
  await expect.poll(overflows).toBe(true);

  await goTo(page, '#/search');
  await page.getByLabel('Search all logs').fill('step 42.');
  await page.getByRole('link', { name: /step 42\./ }).click();
  await see(log.locator('.found'), 'step 42.');
});

test("offline, one pane's output never stands under another's name", async ({ world, visit }) => {
  await world.start();
  const panes = [await world.open('echo apples; exec sleep 900'), await world.open('exec sleep 900')];
  const [first, second] = await Promise.all(panes.map((pane) => pane.listed()));
  const page = await visit();
  await goTo(page, `#/panes/${first.uid}`);
  const log = page.getByRole('region', { name: 'Log' });
  await see(log, 'apples');
  await world.stop();
  await goTo(page, `#/panes/${second.uid}`);
  await see(page.getByRole('heading'), second.session);
  await see(log, 'The output loads when the relay can be reached.');
  expect(await log.innerText()).not.toContain('apples');
});

test('the log follows its end while dialogs open and close', async ({ world, visit }) => {
  await world.start();
  const agent = await openAgent(world);
  const page = await visit();
  await goTo(page, `#/panes/${(await agent.pane.get()).uid}`);
  for (const word of ['one', 'two', 'three', 'four']) {
    await page.getByLabel('Message to').fill(`${'a line\n'.repeat(11)}${word}`);
    await button(page, 'Send').tap();
    await expect.poll(() => page.getByLabel('Message to').inputValue()).toBe('');
  }
  const log = page.getByRole('region', { name: 'Log' });
  const toEnd = () => log.evaluate((view) => view.scrollHeight - view.scrollTop - view.clientHeight);
  for (const command of ['make one', 'make two']) {
    agent.show({ command });
    await button(card(page, command), 'Yes').tap();
    await page.getByLabel('Message to').waitFor();
    await expect.poll(toEnd).toBeLessThan(2);
  }
  expect(await button(page, 'Latest').count()).toBe(0);
  await log.hover();
  await page.mouse.wheel(0, -60);
  await button(page, 'Latest').waitFor();
});
