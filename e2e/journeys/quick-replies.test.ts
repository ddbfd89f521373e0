import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { button, goTo, see, test } from '../support/browser.ts';
import { openPane, visitThroughProxy } from '../support/tunnel.ts';

test('a quick reply goes once, also from offline, and leaves the draft', async ({ world, visit }) => {
  await world.start();
  const agent = await openAgent(world, { working: true });
  const { page, proxy, goOffline } = await visitThroughProxy(world, visit);
  agent.show({ said: 'The parser is done.' });
  await world.api('PUT', '/quick-replies', { replies: ['go on', 'ship it'] });
  const turns = page.getByRole('region', { name: 'Your turn' });
  await button(turns, 'go on').dblclick();
  await turns.waitFor({ state: 'detached' });
  await expect.poll(agent.acts).toEqual([{ message: 'go on' }]);

  await openPane(page, agent.pane);
  await page.getByLabel('Message to').fill('half a thought');
  await goOffline();
  await page.reload();
  await button(page, 'ship it').tap();
  await see(page, 'Queued');
  await button(page, 'ship it').tap();
  await see(page, 'Already in the outbox');
  proxy.restore();
  await expect.poll(agent.acts).toEqual([{ message: 'go on' }, { message: 'ship it' }]);
  expect(await page.getByLabel('Message to').inputValue()).toBe('half a thought');
});

test("quick replies are edited in Settings, on top of another device's change", async ({ world, visit }) => {
  await world.start();
  const { page, proxy } = await visitThroughProxy(world, visit);
  const saved = async () => (await world.api('GET', '/quick-replies')).body.replies;
  await goTo(page, '#/settings');
  const field = page.getByLabel('New quick reply');
  await field.fill('!make');
  await button(page, 'Add').tap();
  await see(page, 'would run it in a shell');
  expect(await field.inputValue()).toBe('!make');

  await button(page, 'Move up: run the tests').tap();
  await expect.poll(saved).toEqual(['run the tests', 'continue']);
  // A button that is found before the page has the new order is another reply's by the time of the tap.
  await expect
    .poll(() => page.locator('bk-quick-reply-settings li p').allTextContents())
    .toEqual(['run the tests', 'continue']);
  await button(page, 'Edit: continue').tap();
  await page.getByLabel('New wording').fill('go on');
  await button(page, 'Save').tap();
  await button(page, 'Remove: run the tests').tap();
  await button(page, 'Remove: run the tests').waitFor({ state: 'detached' });

  await field.fill('mine');
  proxy.stall();
  await world.api('PUT', '/quick-replies', { replies: ['go on', 'theirs'] });
  await field.press('Enter');
  await expect.poll(saved).toEqual(['go on', 'theirs', 'mine']);
});
