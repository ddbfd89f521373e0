import { BEACON_COLOURS } from '@beckon/shared/ui/beacon';
import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { violations } from '../support/accessibility.ts';
import { button, card, DESKTOP, goTo, PLAIN_HOST, see, setHidden, test } from '../support/browser.ts';
import { sh } from '../support/world.ts';

const confirm = (question) => sh.ask('TYPE: confirm', `PROMPT: ${question}`);
const tile = (page, name) => page.locator('bk-tile', { has: page.getByRole('link', { name }) });
const names = (page) => page.locator('bk-tile header strong').allTextContents();

async function type(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The title's count and the favicon's tone. */
async function signals(page) {
  const [title, icon] = await page.evaluate(() => [
    document.title,
    document.querySelector('link[rel=icon]').href,
  ]);
  const tone = Object.keys(BEACON_COLOURS).find((name) =>
    decodeURIComponent(icon).includes(BEACON_COLOURS[name]),
  );
  return `${/^\((\d+)\)/.exec(title)?.[1] ?? 'none'} ${tone}`;
}

/** Runs in the page. */
function countNotes() {
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (when) {
    window.notes = (window.notes ?? 0) + 1;
    start.call(this, when);
  };
}

test('the dashboard is worked from the keyboard, and a digit answers only what was selected', async ({
  world,
  visit,
}) => {
  await world.start();
  const agent = await openAgent(world, { command: 'npm test' });
  await agent.pane.waiting();
  await world.open(`printf '\\e[32mgreen\\e[0m\\n'; exec sleep 900`, { session: 'web' });
  const page = await visit({ device: { ...DESKTOP, reducedMotion: 'reduce' } });
  await page.getByRole('link', { name: 'Dashboard' }).click();
  const isReady = (command) => button(card(page, command), 'Yes').click({ trial: true });
  expect(await tile(page, 'web').getByText('green').getAttribute('style')).toContain('color');

  await isReady('npm test');
  await type(page, '1', 'j');
  expect([await signals(page), await violations(page)]).toEqual(['1 waiting', []]);
  agent.show({ command: 'rm -rf build' });
  await isReady('rm -rf build');
  await see(page, 'A new question. Press Enter');
  await type(page, '1', 'Enter', '2');
  await expect.poll(agent.acts).toEqual([{ command: 'rm -rf build', choice: 2 }]);
  await button(page, 'run the tests').waitFor();
  await type(page, 'r');
  await page.locator('textarea:focus').waitFor();
  await page.keyboard.type('just 1 more');
  await type(page, 'Enter', 'Escape');
  await expect.poll(() => agent.acts()[1]).toEqual({ message: 'just 1 more' });

  await type(page, '/', 'w', 'e', 'b', 'Enter');
  await expect.poll(() => names(page)).toEqual(['web']);
  await type(page, 'p', 'e', 'm', 'c', 'g');
  await button(page, /^Mute web/)
    .and(page.locator('[aria-pressed=true]'))
    .waitFor();
  await page.getByLabel('Agent', { exact: true }).selectOption('No agent');
  await page.reload();
  await expect.poll(() => names(page)).toEqual(['web', 'hold']);
  expect(await page.getByRole('heading', { level: 2 }).allTextContents()).toEqual([
    'Pinned 1',
    'This server 1',
  ]);
  expect(await tile(page, 'web').getAttribute('large')).toBe('');

  agent.show({ command: 'git push' });
  await see(page, 'Questions show whatever the filter');
  await world.stop();
  await see(page, /^Offline/);
  await button(page, 'Yes').click();
  await button(card(page, 'git push'), 'Take back').click({ trial: true });
  await page.evaluate(() => document.documentElement.setAttribute('data-theme', 'light'));
  expect([await signals(page), await violations(page)]).toEqual(['none unknown', []]);
  await type(page, '?');
  await page.getByRole('dialog', { name: 'Keys' }).waitFor();
  await type(page, 'Escape');

  agent.show({ command: 'git push --force' });
  await world.start();
  await see(page.locator('bk-notices'), 'Not sent');
  expect(agent.acts()).toHaveLength(2);
});

test('ten tabs on plain http count, answer and sound once, and take only the output in view', async ({
  world,
  visit,
}) => {
  world.write('state/config.yaml', `allowed_hosts: [${PLAIN_HOST}]`);
  await world.start();
  const openAsker = (session, question) =>
    world.open(`${sh.await(session)}${confirm(question)}${sh.take}exec sleep 900`, { session });
  await openAsker('first', 'The first?');
  const muted = await openAsker('muted', 'Muted?');
  const { uid } = await muted.listed();
  await world.api('PATCH', muted.path, { muted: true });
  const base = `http://${PLAIN_HOST}:${world.port}/`;
  const page = await visit({ base, device: { viewport: { width: 500, height: 500 } } });
  const watched = [];
  page.on('request', (request) => {
    const { pathname, searchParams } = new URL(request.url());
    if (pathname === '/events') watched.push(searchParams.get('watch')?.split(',') ?? []);
  });

  await goTo(page, '#/dashboard');
  await expect.poll(() => watched.at(-1)).toHaveLength(2);
  expect([watched.length, watched[0].includes(uid)]).toEqual([1, false]);
  await tile(page, 'muted').scrollIntoViewIfNeeded();
  await expect.poll(() => watched.at(-1)).toContain(uid);
  await setHidden(page, true);
  await expect.poll(() => watched.at(-1)).toEqual([]);
  await button(page, 'Sound for a new question').click();

  // Tabs that a page opens share its process, which is quicker.
  for (let count = 1; count < 10; count++) await page.evaluate(() => void open(location.href));
  await expect.poll(() => page.context().pages()).toHaveLength(10);
  const tabs = page.context().pages().slice(1);
  await Promise.all(tabs.map((tab) => tab.locator('bk-tile').first().waitFor()));
  const allSignals = async () => [...new Set(await Promise.all([page, ...tabs].map(signals)))];
  await expect.poll(allSignals).toEqual(['none well']);
  await Promise.all([page, ...tabs].map((tab) => tab.evaluate(countNotes)));
  const notes = async () =>
    (await Promise.all([page, ...tabs].map((tab) => tab.evaluate('window.notes')))).filter(Boolean);
  await Promise.all(tabs.slice(6).map((tab) => setHidden(tab, true)));

  world.write('muted', '');
  await expect.poll(allSignals).toEqual(['1 waiting']);
  world.write('first', '');
  await expect.poll(allSignals).toEqual(['2 waiting']);
  await button(card(tabs[0], 'Muted?'), 'Cancel').click();
  await expect.poll(allSignals).toEqual(['1 waiting']);
  await card(tabs[5], 'Muted?').waitFor({ state: 'detached' });
  await button(card(tabs[5], 'The first?'), 'Approve').click();
  await expect.poll(allSignals).toEqual(['none well']);
  expect(world.read('got')).toBe('no\nyes\n');
  // One tab has played the two notes of one chime.
  await expect.poll(notes).toEqual([2]);

  await world.stop();
  await expect.poll(allSignals).toEqual(['none unknown']);
});
