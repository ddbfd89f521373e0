import { expect } from 'vitest';
import { button, card, see, workerlessTest as test } from '../support/browser.ts';
import { sh } from '../support/world.ts';

test('a late answer is refused, and its text moves only when the person says so', async ({
  world,
  visit,
}) => {
  await world.start();
  const first = sh.ask('TYPE: text', 'PROMPT: Branch name?') + sh.await('next');
  const pane = await world.open(
    first + sh.ask('TYPE: text', 'PROMPT: Drop which table?') + sh.take + sh.drain,
  );
  const page = await visit();
  const overtake = async (route) => {
    world.write('next', '');
    await pane.waiting(({ prompt }) => prompt === 'Drop which table?');
    await route.continue();
  };
  await page.route('**/input', overtake, { times: 1 });
  await page.getByRole('textbox').fill('users');
  await button(page, 'Send').tap();

  const notice = page.getByRole('article', { name: /^Not sent/ });
  await see(notice, 'The question changed before your answer arrived.');
  await page.reload();
  expect(await notice.innerText()).toMatch(
    /You answered\s+Branch name\?\s+Asked instead\s+Drop which table\?/,
  );
  const field = card(page, 'Drop which table?').getByRole('textbox');
  expect(await field.inputValue()).toBe('');

  await button(notice, 'Dismiss').tap();
  const draft = page.getByRole('article', { name: /^Draft kept/ });
  await button(draft, 'Use for the new question').tap();
  await expect.poll(() => field.inputValue()).toBe('users');
  expect(world.read('got')).toBe('');
  await button(page, 'Send').tap();
  await expect.poll(() => world.read('got')).toBe('users\n');
});
