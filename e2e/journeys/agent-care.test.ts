import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { png } from '../fixtures/picture.ts';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { button, card, DESKTOP, goTo, see, workerlessTest as test } from '../support/browser.ts';

const TWO_DAYS_AGO = new Date(Date.now() - 2 * 86_400_000).toUTCString().slice(5, 16);
const RESET_LIMIT = `You've hit your limit · resets ${TWO_DAYS_AGO}, 3pm (UTC)`;

async function inPane(world, visit, scene = {}, options = {}) {
  await world.start();
  const agent = await openAgent(world, scene);
  const page = await visit(options);
  await goTo(page, `#/panes/${(await agent.pane.get()).uid}`);
  return { agent, page, field: page.getByLabel('Message to') };
}

test('text at the desk is sent, or replaced and kept', async ({ world, visit }) => {
  const { agent, page, field } = await inPane(world, visit);
  await world.tmux('send-keys', '-t', agent.pane.id, 'half a thought');
  await see(page.locator('bk-desk-draft'), 'half a thought');
  await field.fill('mine');
  await button(page, 'Send it').tap();
  await expect.poll(agent.acts).toEqual([{ message: 'half a thought' }]);

  await world.tmux('send-keys', '-t', agent.pane.id, 'another');
  await see(page.locator('bk-desk-draft'), 'another');
  await button(page, 'Replace it').tap();
  await expect.poll(() => agent.acts().at(-1)).toEqual({ message: 'mine' });
  await see(page, 'you replaced it');
  await page.reload();
  await button(page, 'Use as a message').tap();
  await expect.poll(() => field.inputValue()).toBe('another');
});

test('"Stop and send" stops the turn first', async ({ world, visit }) => {
  const { agent, page, field } = await inPane(world, visit, { working: true });
  await field.fill('Use npm instead');
  await button(page, 'Stop and send').tap();
  await expect.poll(agent.acts).toEqual([{ interrupted: true }, { message: 'Use npm instead' }]);
  await expect.poll(() => field.inputValue()).toBe('');
});

test('a large picture is scaled to fit, outlives a reload, and goes with the message', async ({
  world,
  visit,
}) => {
  const { agent, page, field } = await inPane(world, visit);
  const choose = (name, buffer) =>
    page.locator('input[type=file]').setInputFiles({ name, mimeType: 'image/png', buffer });
  await choose('notes.png', Buffer.from('not a picture'));
  await see(page, 'cannot read “notes.png”');
  await choose('photo.png', png(2400, 1200, randomBytes));
  await button(page, 'Remove picture 1').waitFor();
  await field.fill('Look');
  await page.reload();
  await button(page, 'Send').tap();
  await expect.poll(agent.acts).toEqual([{ message: expect.stringMatching(/^Look \/.*\.jpg$/) }]);
  expect(readFileSync(agent.acts()[0].message.slice('Look '.length)).length).toBeLessThanOrEqual(750_000);
  await button(page, 'Remove picture 1').waitFor({ state: 'detached' });
});

test('a picture can be pasted, dropped and removed', async ({ world, visit }) => {
  const { agent, page, field } = await inPane(world, visit, {}, { device: DESKTOP });
  for (const [index, type] of ['paste', 'drop'].entries()) {
    await field.evaluate(
      (target, [name, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], 'shot.png', { type: 'image/png' }));
        const init = { bubbles: true, composed: true, clipboardData: data, dataTransfer: data };
        target.dispatchEvent(name === 'paste' ? new ClipboardEvent(name, init) : new DragEvent(name, init));
      },
      [type, [...png(40 + index)]],
    );
    await button(page, `Remove picture ${index + 1}`).waitFor();
  }
  await button(page, 'Remove picture 1').click();
  await button(page, 'Send').click();
  await expect.poll(agent.acts).toEqual([{ message: expect.stringMatching(/^\S+\.png$/) }]);
  expect(readFileSync(agent.acts()[0].message).readUInt32BE(16)).toBe(41);
});

test('a usage limit is waited out, at its own time or at one that is picked', async ({ world, visit }) => {
  await world.start();
  const agent = await openAgent(world, { error: RESET_LIMIT });
  const page = await visit();
  await see(page, 'It has reset at');
  agent.show({ error: "You've hit your monthly spend limit" });
  await see(page, 'does not say when it resets');
  await button(page, 'Continue after the reset').tap();
  await button(page, 'Schedule').tap();
  await button(page, /^Mark as seen/).tap();
  await button(page, /^Mark as seen/).waitFor({ state: 'detached' });
  await see(page, 'Continues at');
  await button(page, 'Cancel').tap();
  await agent.pane.when('nothing scheduled', (pane) => !pane.continuation);

  await goTo(page, `#/panes/${(await agent.pane.get()).uid}`);
  agent.show({ error: RESET_LIMIT });
  await see(page, 'It has reset at');
  await button(page, 'Continue after the reset').tap();
  await see(page, 'Continued.');
  expect(agent.acts()).toEqual([{ message: 'Continue where you left off.' }]);
});

test('"Wrong?" shows the rule and gives a corrected case, and a broken file shows its line', async ({
  world,
  visit,
}) => {
  await world.start();
  await openAgent(world, { command: 'make' });
  const page = await visit({ scope: 'read' });
  await button(card(page, 'make'), 'Wrong?').tap();
  const dialog = page.getByRole('dialog');
  await see(dialog, /claude: dialog/);
  await see(dialog.locator('.used'), 'Do you want to proceed?');
  await dialog.getByLabel('The screen really shows').selectOption('No question');
  const downloading = page.waitForEvent('download');
  await dialog.getByRole('link', { name: 'Download the case' }).tap();
  const saved = JSON.parse(readFileSync(await (await downloading).path(), 'utf8'));
  expect([saved.agent, saved.expect]).toEqual(['claude', { status: 'not_waiting' }]);
  await button(dialog, 'Close').tap();

  world.write('state/adapters.yaml', 'thresholds:\n  quiet: 1');
  await see(page.getByRole('alert'), 'adapters.yaml, line 2');
  await page.reload();
  await see(page.getByRole('alert'), 'adapters.yaml, line 2');
  world.write('state/adapters.yaml', '');
  await page.getByRole('alert').waitFor({ state: 'detached' });
});

test('a folded question is opened from the card of a pane that may be waiting', async ({ world, visit }) => {
  const hint = '{ when: Working, label: Open the question, key: Tab }';
  world.write('state/adapters.yaml', `adapters: { claude: { transcript: { may_wait: ${hint} } } }`);
  await world.start();
  await openAgent(world, { working: true, deaf: true });
  const page = await visit();
  await button(page, 'Open the question').tap();
  await expect.poll(() => world.read('got')).toBe('\t');
  await page.getByRole('link', { name: 'Screen and keys' }).tap();
  await page.getByRole('group', { name: 'Keys' }).waitFor();
});
