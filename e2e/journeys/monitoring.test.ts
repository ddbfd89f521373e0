import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { leak } from '../fixtures/leaker.ts';
import { button, goTo, see, workerlessTest as test } from '../support/browser.ts';
import { sh } from '../support/world.ts';

test('a memory alert is in the inbox until it is dismissed, and Details has the figure', async ({
  world,
  visit,
}) => {
  world.write('state/config.yaml', 'memory: { alert_mb: 100, check_seconds: 0.1 }');
  await world.start();
  const page = await visit();
  const pane = await world.open(`${leak(150)}wait`, { session: 'shop' });
  const alerts = page.getByRole('list', { name: 'Memory' });
  await see(alerts, /above the limit of 100 MB/);
  await button(alerts, /^Dismiss/).tap();
  await alerts.waitFor({ state: 'detached' });

  await goTo(page, `#/panes/${(await pane.get()).uid}`);
  await button(page, 'Details').tap();
  await see(page.locator('bk-pane-memory'), /^\s*1\d\d MB\s*$/);
});

test('the audit is downloaded with the filters that are set', async ({ world, visit }) => {
  await world.start();
  const pane = await world.open(sh.ask('TYPE: text', 'PROMPT: Name?') + sh.take + sh.drain);
  const { prompt_id } = await pane.waiting();
  for (const value of ['Otter', 'Heron']) await pane.answer({ type: 'text', value, prompt_id });
  const page = await visit();
  async function download(format) {
    const [file] = await Promise.all([
      page.waitForEvent('download'),
      button(page, `Download as ${format}`).tap(),
    ]);
    return `${file.suggestedFilename()}\n${readFileSync(await file.path(), 'utf8')}`;
  }

  await goTo(page, '#/audit');
  expect(await download('CSV')).toMatch(/\.csv\n\ufeffid,at,.*"Heron".*"Otter"/s);
  await button(page, 'Not sent').tap();
  await see(page, 'Download matches');
  expect(await download('JSON Lines')).toMatch(/\.jsonl\n\{.*"Heron".*\}\n$/);
});
