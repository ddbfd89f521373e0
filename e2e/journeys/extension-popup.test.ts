import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { violations } from '../support/accessibility.ts';
import { button, see, stored } from '../support/app.ts';
import { test } from '../support/extension-test.ts';
import { openProxy } from '../support/proxy.ts';
import { sh, until } from '../support/world.ts';

const confirm = (prompt) => sh.ask('TYPE: confirm', `PROMPT: ${prompt}`) + sh.take;
const text = (prompt) => sh.ask('TYPE: text', `PROMPT: ${prompt}`) + sh.take;
const selected = (popup) => popup.locator('.item[aria-current]');

/** A card ignores keys for a moment after it has moved, so the key is pressed until it shows an effect. */
function press(popup, key, hasEffect) {
  return until(`${key} to take effect`, async () => (await hasEffect()) || popup.keyboard.press(key));
}

test('each kind of question is answered from the keyboard', async ({ world, extension }) => {
  await world.start();
  await extension.pair(world);
  const choice =
    sh.ask('TYPE: choice', 'PROMPT: Where?', 'OPTIONS:', '1) Staging', '2) Production') + sh.take;
  const secret = `read -rsp 'Password: ' word; echo "$word" >> got; echo; echo taken\n`;
  await (
    await world.open(`echo 'built in 3 s'\n${confirm('Deploy?')}${text('Branch?')}${secret}${sh.drain}`)
  ).waiting();
  await (await world.open(choice + sh.drain)).waiting();
  await expect.poll(extension.badge).toBe('2');

  const popup = await extension.open('popup');
  await see(selected(popup), 'Deploy?');
  await button(selected(popup), /^Open terminal/).click();
  await see(popup.locator('bk-desk-ways'), 'No terminal is attached');
  // The card behind the dialog takes no key.
  await popup.keyboard.press('2');
  await button(popup, 'Close').click();
  await selected(popup).focus();
  await popup.keyboard.press('l');
  await see(selected(popup).getByRole('group', { name: 'Last lines' }), 'built in 3 s');
  await button(popup, 'Approve').click({ trial: true });
  expect(await violations(popup)).toEqual([]);
  const got = (answer) => () => world.read('got').endsWith(`${answer}\n`);
  // Neither words, nor a key for a card that was scrolled away, answer anything.
  await popup.keyboard.type('use v2');
  await popup.keyboard.press('Escape');
  await popup.getByRole('main').evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await popup.keyboard.press('2');
  await press(popup, '1', got('yes'));
  await see(selected(popup), 'Where?');
  await see(popup, 'Branch?');
  await press(popup, '2', got('2'));
  await see(selected(popup), 'Branch?');
  await popup.keyboard.press('Enter');
  await popup.locator('textarea:focus').waitFor();
  await popup.keyboard.type('fix/1 jk');
  await press(popup, 'Enter', got('fix/1 jk'));

  // That question was not there at the last answer, so it takes a key of its own to get to it.
  await popup.getByLabel('Your secret answer').waitFor();
  expect(await selected(popup).count()).toBe(0);
  await popup.keyboard.press('j');
  await selected(popup).getByLabel('Your secret answer').fill('hunter2');
  await press(popup, 'Enter', got('hunter2'));
  await expect.poll(() => world.read('got')).toBe('yes\n2\nfix/1 jk\nhunter2\n');
  await expect.poll(extension.badge).toBe('');
  expect((await extension.stored()) + (await stored(popup))).not.toContain('hunter2');
});

test('an agent gets a lasting grant at the second press, a quick reply and a message', async ({
  world,
  extension,
}) => {
  await world.start();
  await extension.pair(world);
  const agent = await openAgent(world, { command: 'npm test', offersAlways: true, next: { working: true } });
  await expect.poll(extension.badge).toBe('1');
  let popup = await extension.open('popup');
  await press(popup, '2', () => popup.getByText('Press 2 again').isVisible());
  expect(agent.acts()).toEqual([]);
  await press(popup, '2', () => agent.acts().length > 0);
  await agent.pane.when('to work', ({ status }) => status === 'running');

  agent.show({ said: 'All green. Shall I commit?' });
  await see(popup, 'All green. Shall I commit?');
  await expect.poll(extension.icon).toBe('green and a mark');
  await popup.getByLabel(/^Message to/).fill('Commit it, and push');
  await world.api('PUT', '/quick-replies', { replies: ['ship it'] });
  await button(popup, 'ship it').click();
  await expect.poll(() => agent.acts().at(-1)).toEqual({ message: 'ship it' });
  await agent.pane.when('an empty composer', ({ draft }) => !draft);
  await see(popup.getByRole('status'), 'Delivered');

  // The draft outlives the popup, and so does a reply that was sent as it closed.
  await popup.close();
  popup = await extension.open('popup');
  expect(await popup.getByLabel(/^Message to/).inputValue()).toBe('Commit it, and push');
  await see(popup, 'Live');
  await button(popup, 'Send').evaluate((send) => {
    send.click();
    window.close();
  });
  await expect.poll(() => agent.acts().at(-1)).toEqual({ message: 'Commit it, and push' });
  popup = await extension.open('popup');
  await expect
    .poll(() => popup.evaluate(() => JSON.stringify({ ...localStorage })))
    .not.toContain('Commit it');
  expect(agent.acts()).toHaveLength(3);
});

test('a reply written offline goes by itself, unless its question has changed', async ({
  world,
  extension,
}) => {
  await world.start();
  const proxy = await openProxy(world, '/beckon/');
  await extension.pair(world, { base: proxy.url });
  await (await world.open(`${confirm('Deploy?')}exec sleep 900`)).waiting();
  const changing = await world.open(text('Branch?') + text('Delete which?') + sh.drain);
  await expect.poll(extension.badge).toBe('2');

  proxy.cut();
  await expect.poll(extension.icon).toBe('grey');
  expect(await extension.badge()).toBe('');
  let popup = await extension.open('popup');
  await see(popup, 'Offline, as of');
  await button(popup, 'Approve').click();
  await popup.getByLabel('Your answer').fill('main');
  await button(popup, 'Send').click();
  await expect.poll(() => popup.locator('bk-question-card').getByText('Queued').count()).toBe(2);
  await popup.close();
  await changing.answer({ type: 'text', value: 'desk' });
  await changing.waiting(({ prompt }) => prompt === 'Delete which?');

  await extension.stopWorker();
  proxy.restore();
  await expect.poll(() => world.read('got')).toBe('desk\nyes\n');
  await expect.poll(extension.title).toBe('Beckon: 1 waiting, 1 not sent');
  popup = await extension.open('popup');
  await see(popup.getByRole('complementary'), 'Not sent');
  await see(popup.getByRole('article', { name: /^Not sent/ }), 'Delete which?');
  await button(popup, 'Use for the new question').click();
  await expect.poll(() => popup.getByLabel('Your answer').inputValue()).toBe('main');
});
