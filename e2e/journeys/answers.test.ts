import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { button, card, see, stored, test } from '../support/browser.ts';
import { sh } from '../support/world.ts';

test('a choice, a confirmation, a text and a password are answered', async ({ world, visit }) => {
  await world.start();
  const page = await visit();
  const script = [
    sh.ask('TYPE: choice', 'PROMPT: Where to?', 'OPTIONS:', '1) Staging', '2) <b>Live</b>') + sh.take,
    `printf 'Overwrite the file? [y/N] '\n${sh.take}`,
    sh.ask('TYPE: text', 'PROMPT: Branch name?') + sh.take,
    `read -rs -p 'Password: ' secret; echo; echo "$secret" >> got\n`,
  ];
  await world.open(`${script.join('')}echo done; exec sleep 900`);

  await expect.poll(() => page.title()).toBe('(1) Inbox · Beckon');
  await button(page, '<b>Live</b>').tap();
  await see(page, 'Answered');
  await button(card(page, 'Overwrite the file?'), 'Cancel').tap();

  await card(page, 'Branch name?').getByRole('textbox').fill('fix/"é" $HOME');
  await page.reload();
  await button(card(page, 'Branch name?'), 'Send').tap();

  await page.getByLabel('Your secret answer').fill('hunter2');
  await page.route('**/input', async (route) => {
    world.write('stored', await stored(page));
    await route.continue();
  });
  await button(page, 'Send').tap();
  await see(page, 'No open questions');
  expect(world.read('got')).toBe('2\nn\nfix/"é" $HOME\nhunter2\n');
  expect(world.read('stored')).toContain('A secret');
  expect(world.read('stored') + (await stored(page))).not.toContain('hunter2');
});

test("an agent's commands are refused and approved, with Resend after no effect", async ({
  world,
  visit,
}) => {
  await world.start();
  const agent = await openAgent(world, {
    command: 'rm -rf build',
    next: { command: 'npm test', deaf: true },
  });
  const page = await visit();
  await button(card(page, 'rm -rf build'), 'No').tap();
  await button(card(page, 'npm test'), 'Yes').tap();
  await see(page, '“Yes” was typed, but the question still stands.');
  expect(await button(page, 'Yes').isDisabled()).toBe(true);

  agent.show({ command: 'npm test' });
  await button(page, 'Resend').tap();
  await see(page, 'No open questions');
  expect(agent.acts()).toEqual([
    { command: 'rm -rf build', choice: 2 },
    { command: 'npm test', choice: 1 },
  ]);
});

test('a pane that is possibly waiting can be hidden, or typed into', async ({ world, visit }) => {
  await world.start();
  const page = await visit();
  await world.open(`echo compiling\n${sh.take}exec sleep 900`);
  await button(page, 'Not a question').tap();
  expect(await page.title()).toBe('Inbox · Beckon');
  await button(page, 'Undo').tap();
  await page.getByRole('link', { name: 'Screen and keys' }).tap();
  await page.getByLabel('Text to type').fill('go on');
  await button(page, 'Send').tap();
  await expect.poll(() => world.read('got')).toBe('go on\n');
});

test('a pause without a way to refuse leads to the key bar, and is continued', async ({ world, visit }) => {
  await world.start();
  const page = await visit();
  await world.open(`printf 'Press Enter to continue'\n${sh.take}exec sleep 900`);
  await button(page, 'Continue').waitFor();
  expect(await button(page, 'Cancel').count()).toBe(0);
  await page.getByRole('link', { name: 'the key bar' }).tap();
  await button(page, 'Ctrl-C').waitFor();
  await button(page, 'Continue').tap();
  await expect.poll(() => world.read('got')).toBe('\n');
});
