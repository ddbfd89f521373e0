import { randomBytes } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { expect } from 'vitest';
import { claudeLine as line, SESSION } from '../../server/test/transcripts.ts';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { beginTranscript } from '../fixtures/transcript.ts';
import { button, card, goTo, openTab, see, stored, test } from '../support/browser.ts';
import { openProxy } from '../support/proxy.ts';
import { workerReady } from '../support/worker.ts';
import { sh } from '../support/world.ts';

const SEARCHED_HERE = 'searched only what this device holds';
const steps = (from, to) => `printf 'step %d.\\n' $(seq ${from} ${to})\n`;
const ask = sh.ask('TYPE: text', 'PROMPT: Name?');

test('what was never opened is read and searched offline, catches up, and is wiped', async ({
  world,
  visit,
}) => {
  await world.start();
  const proxy = await openProxy(world);
  const { pane: agent } = await openAgent(world);
  const transcript = await beginTranscript(world, agent, SESSION, line.says('Apples.') + line.says('Pears.'));
  const build = await world.open(`${steps(1, 1500)}${ask}${sh.take}${steps(1501, 1600)}exec sleep 900`);
  const { uid, prompt_id } = await build.waiting();
  const page = await visit({ base: proxy.url });
  await workerReady(page);
  await expect.poll(() => stored(page)).toMatch(/^(?=.*Pears\.)(?=.*step 900\.)/);

  proxy.cut();
  await page.reload();
  await goTo(page, `#/panes/${(await agent.get()).uid}`);
  await see(page, 'Apples.');
  await see(page, /Conversation as of \d/);
  await button(page, 'Search').tap();
  await page.keyboard.type('PEAR');
  await see(page, SEARCHED_HERE);
  expect(await page.locator('bk-conversation .entry').allInnerTexts()).toEqual(['Pears.']);

  await goTo(page, '#/search?q=step 900.');
  await see(page, SEARCHED_HERE);
  await page.getByRole('link', { name: /step 900\./ }).tap();
  const log = page.getByRole('region', { name: 'Log' });
  await see(log.locator('.found'), 'step 900.');
  await see(page, /Output as of \d/);
  await button(page, /more lines above/).tap();
  await see(log, /Not on this device: \d+ lines/);
  await button(page, 'Search').tap();
  await page.getByLabel('Search this pane').fill('step 7.');
  await see(page, 'No match');
  await see(page, SEARCHED_HERE);

  await build.answer({ type: 'text', value: 'Ada', prompt_id });
  appendFileSync(transcript, line.says('Plums.'));
  await expect.poll(() => build.log()).toContain('step 1600.');
  proxy.restore();
  await see(log.locator('.found'), 'step 7.');
  await page.getByText(/Output as of/).waitFor({ state: 'detached' });
  await button(page, 'Latest').tap();
  await see(log, 'step 1600.');
  const shown = () => page.locator('bk-terminal').evaluate((terminal) => terminal.text.match(/step \d+/g));
  await expect.poll(shown).toEqual(Array.from({ length: 1600 }, (_, index) => `step ${index + 1}`));

  const tab = await openTab(page, `${proxy.url}#/panes/${(await agent.get()).uid}`);
  await see(tab, 'Plums.');
  await world.tmux('kill-pane', '-t', build.id);
  await expect.poll(async () => (await world.api('DELETE', `/panes/${uid}`)).status).toBe(204);
  await expect.poll(() => stored(page)).not.toContain('step 900.');
  expect(await stored(page)).toContain('Apples.');

  const [device] = (await world.api('GET', '/devices')).body;
  await world.api('DELETE', `/devices/${device.id}`);
  await Promise.all([see(page, 'Pair this device'), see(tab, 'Pair this device')]);
  await expect.poll(() => stored(page)).not.toContain('Apples.');
});

test('on a full quota a log is still read, and its question answered', async ({ world, visit }) => {
  await world.start();
  world.write(
    'noise',
    `${randomBytes(1_000_000)
      .toString('hex')
      .replace(/.{1500}/g, '$&\n')}last line\n`,
  );
  const pane = await world.open(`${sh.await('go')}cat noise\n${ask}${sh.take}${sh.drain}`);
  const { uid } = await pane.listed();
  // Chromium remembers for a while how much room there was, so the quota is set before the app first runs.
  const page = await visit({ base: `${world.url}/icon.svg`, pair: false });
  const session = await page.context().newCDPSession(page);
  await session.send('Storage.overrideQuotaForOrigin', { origin: world.url, quotaSize: 1_000_000 });
  // Only watches, to be sure that the quota was met.
  await page.addInitScript(() => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) {
      const made = transaction.apply(this, args);
      made.addEventListener('abort', () => Object.assign(window, { refusal: made.error?.name }));
      return made;
    };
  });
  await page.goto(`${world.url}/#pair=${(await world.api('POST', '/pairings', {})).body.code}`);
  world.write('go', '');
  await pane.waiting();
  await goTo(page, `#/panes/${uid}`);
  await see(page.getByRole('region', { name: 'Log' }), 'last line');
  await expect.poll(() => page.evaluate(() => window.refusal)).toBe('QuotaExceededError');
  await card(page, 'Name?').getByRole('textbox').fill('Ada');
  await button(card(page, 'Name?'), 'Send').tap();
  await expect.poll(() => world.read('got')).toBe('Ada\n');
});

test('a device keeps no output once its relay keeps none', async ({ world, visit }) => {
  await world.start();
  await (await world.open(`${steps(1, 100)}${ask}${sh.drain}`)).waiting();
  const page = await visit();
  await expect.poll(() => stored(page)).toContain('step 20.');
  await world.stop();
  world.write('state/config.yaml', 'logs: { keep: none }');
  await world.start();
  await expect.poll(() => stored(page)).not.toContain('step 20.');
});
