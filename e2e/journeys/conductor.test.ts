import { expect } from 'vitest';
import { violations } from '../support/accessibility.ts';
import { button, goTo, see, workerlessTest as test } from '../support/browser.ts';
import { ScriptedConductor } from '../support/conductor.ts';
import { openProxy } from '../support/proxy.ts';
import { sh } from '../support/world.ts';

function chatBar(page) {
  const bar = page.locator('bk-chat-bar');
  const field = bar.locator('textarea');
  const send = async (text) => {
    await field.fill(text);
    await button(bar, 'Send').tap();
  };
  return { bar, field, send };
}

test('the conductor is started, talked to, followed and stopped in its view', async ({ world, visit }) => {
  const conductor = new ScriptedConductor(world, { may: { web: ['answer'] } }, { web: {}, shop: {} });
  await world.start();
  const page = await visit();
  const { bar, field, send } = chatBar(page);
  await goTo(page, '#/conductor');
  await see(page, 'Nothing has happened yet');
  expect(await violations(page)).toEqual([]);
  await send('say: **Two** <img src=x> agents');
  await see(bar, /not running.*Your text is kept/);

  await button(page, 'Start the conductor').tap();
  await see(page, 'Watching');
  await button(bar, 'Send').tap();
  const log = page.getByRole('list', { name: 'Log' });
  await see(log.locator('.reply'), 'Two <img src=x> agents');
  expect([await field.inputValue(), await log.locator('img').count()]).toEqual(['', 0]);
  await button(page, 'Check now').tap();
  await see(page, 'Nothing has changed');

  const pane = await world.open(
    `cd web\n${sh.ask('TYPE: confirm', 'MESSAGE: Run the tests?')}${sh.take}${sh.drain}`,
    {
      session: 'tests',
    },
  );
  const { uid } = await pane.waiting();
  await conductor.answer(uid, true);
  await conductor.use('start_tasks', {
    steps: [{ project: 'shop', msg: 'Mend the cart' }],
    why: 'It is broken.',
  });
  await see(log, /may not start tasks in shop/);
  expect(await violations(page)).toEqual([]);
  await log.getByRole('link', { name: /^tests/ }).tap();
  await page.waitForURL(`**/#/panes/${uid}`);
  await page.goBack();
  await log.getByRole('link', { name: 'Start it in shop yourself' }).tap();
  await expect.poll(() => page.locator('bk-new-task textarea').inputValue()).toBe('Mend the cart');

  await goTo(page, '#/conductor');
  await page.getByLabel('Kind of entry').selectOption('action');
  await expect.poll(() => log.locator('.entry').count()).toBe(1);
  await button(page, 'Stop').tap();
  await see(page, 'Stopped');
  await goTo(page, '#/audit');
  await see(page, 'Start in shop: Mend the cart');
});

test('its policy is edited in the app, and an edit from elsewhere is not overwritten unasked', async ({
  world,
  visit,
}) => {
  const conductor = await new ScriptedConductor(world, { may: { web: ['answer', 'approve'] } }).begin();
  const page = await visit();
  await goTo(page, '#/conductor?tab=policy');
  await see(page, 'answer questions, approve tested tasks');
  await button(page, 'Edit the policy').tap();
  await page.getByLabel('Your policy').fill('Never on a Sunday.');
  expect(await violations(page)).toEqual([]);
  world.write('state/conductor/policy.md', 'Written at the desk.');
  await page.reload();
  await button(page, 'Save').tap();
  await see(page, /changed elsewhere.*Save again/);
  await button(page, 'Save').tap();
  await expect.poll(() => world.read('state/conductor/policy.md')).toBe('Never on a Sunday.');

  await button(page, 'Notes').tap();
  await conductor.use('write_notes', { text: 'The cart is next.' });
  await see(page, 'The cart is next.');
});

test('/conductor works anywhere and offline, and what keywords cannot route goes there', async ({
  world,
  visit,
}) => {
  const conductor = new ScriptedConductor(world, {}, { web: { keywords: ['login'] }, shop: {} });
  await conductor.begin();
  const proxy = await openProxy(world);
  const page = await visit({ base: proxy.url });
  const { bar, field, send } = chatBar(page);
  await send('Fix the login');
  await see(bar, 'Start this task?');
  await button(bar, 'Cancel').tap();
  await send('Make it faster');
  await see(page, 'Sent to the conductor');

  proxy.cut();
  await see(page, /^Offline/);
  await send('/conductor What is going on?');
  await see(page, 'Queued');
  expect(await field.inputValue()).toBe('');
  proxy.restore();
  await expect
    .poll(() => conductor.prompts())
    .toEqual([
      expect.stringMatching(/route_message:\nMake it faster$/),
      '[message 2] From the user:\nWhat is going on?',
    ]);
  await send('/conductor');
  await bar.getByLabel('Message to the conductor').waitFor();
  expect(await field.inputValue()).toBe('');
});

test('it does not read as watching while its agent is not logged in', async ({ world, visit }) => {
  const conductor = await new ScriptedConductor(world).begin();
  const page = await visit();
  const state = page.locator('bk-conductor-state');
  await goTo(page, '#/conductor');
  await conductor.ask('say: Not logged in · Please run /login');
  await see(state, 'Held up');
  await see(state.getByRole('alert'), 'Please run /login');

  await conductor.ask('say: All is well.');
  await see(state, 'Watching');
});
