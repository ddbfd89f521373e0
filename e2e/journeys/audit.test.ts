import { expect } from 'vitest';
import { button, goTo, see, workerlessTest as test } from '../support/browser.ts';
import { sh } from '../support/world.ts';

test('the audit says who answered what, and can be filtered', async ({ world, visit }) => {
  await world.start();
  const pane = await world.open(sh.ask('TYPE: text', 'PROMPT: Release name?') + sh.take + sh.drain);
  const { prompt_id } = await pane.waiting();
  const page = await visit();
  await goTo(page, '#/audit');
  await see(page, 'Nothing has been sent yet');

  const { headers } = await world.pair({ name: 'Tablet' });
  await world.api('POST', `${pane.path}/input`, { type: 'text', value: '<i>Otter</i>', prompt_id }, headers);
  const entries = () => page.locator('bk-audit li').allInnerTexts();
  const answered = expect.stringMatching(/Answered.*Release name\?.*<i>Otter<\/i>.*Tablet/s);
  await expect.poll(entries).toEqual([answered]);

  await pane.answer({ type: 'text', value: 'Heron', prompt_id });
  const refused = expect.stringMatching(/Not sent.*Heron/s);
  await button(page, 'Not sent').tap();
  await expect.poll(entries).toEqual([refused]);
  await button(page, 'All').tap();
  await expect.poll(entries).toEqual([refused, answered]);
  await page.getByLabel('Filter the audit').fill('tablet');
  await page.reload();
  await expect.poll(entries).toEqual([answered]);
});

test("a refusal gives its cause, on the card and in the audit, and no field's name", async ({
  world,
  visit,
}) => {
  await world.start();
  await world.open(sh.ask('TYPE: text', 'PROMPT: Release name?') + sh.drain);
  const page = await visit();
  await page.getByLabel('Your answer').fill('two\nlines');
  await button(page, 'Send').tap();
  await see(page.locator('bk-question-card'), /Not sent This prompt reads one line/);
  await goTo(page, '#/audit');
  await see(page.locator('bk-audit'), /^This prompt reads one line/);
});
