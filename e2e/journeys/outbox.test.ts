import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { button, card, goTo, openTab, see, test } from '../support/browser.ts';
import { openPane, visitThroughProxy, write } from '../support/tunnel.ts';
import { sh } from '../support/world.ts';

test('held replies are edited, discarded and sent one by one', async ({ world, visit }) => {
  await world.start();
  await (
    await world.open(
      `${sh.ask('TYPE: choice', 'PROMPT: Which?', 'OPTIONS:', '1) Red', '2) Blue')}read -r n; echo $n > chosen`,
    )
  ).waiting();
  const agent = await openAgent(world);
  const { page, proxy, goOffline } = await visitThroughProxy(world, visit);
  await goTo(page, '#/outbox');
  await page.getByLabel('Hold everything for review').check();
  await goTo(page, '#/');
  await goOffline();
  await button(page, 'Red').tap();
  await openPane(page, agent.pane);
  for (const text of ['frist', 'never mind']) await write(page, text);
  proxy.restore();
  await see(page, /^Live$/);

  await goTo(page, '#/outbox');
  const entry = (text) => page.locator('bk-outbox-entry', { hasText: text });
  await button(entry('never mind'), 'Discard').tap();
  await button(page.getByRole('dialog'), 'Discard').tap();
  await button(entry('frist'), 'Edit').tap();
  // An edit that is given up leaves the message as it was, and not at its last keystroke.
  for (const text of ['f', '']) await page.getByLabel('Queued message').fill(text);
  await button(page, 'Cancel the edit').tap();
  await button(entry('frist'), 'Edit').tap();
  const other = await openTab(page, page.url());
  await other.getByLabel('Queued message').fill('first');
  await expect.poll(() => page.getByLabel('Queued message').inputValue()).toBe('first');
  await other.close();
  await button(entry('Which?'), 'Edit').tap();
  await button(page, 'Blue').waitFor();
  await page.reload();
  expect([world.read('got'), world.read('chosen')]).toEqual(['', '']);

  await button(page, 'Blue').tap();
  await expect.poll(() => world.read('chosen')).toBe('2\n');
  expect(agent.acts()).toEqual([]);
  await entry('Which?').waitFor({ state: 'detached' });
  await button(page, 'Send').tap();
  await see(page, 'Nothing waits to be sent');
  expect(agent.acts()).toEqual([{ message: 'first' }]);
});

test('a queued message reaches neither a dialog nor a turn that someone else began', async ({
  world,
  visit,
}) => {
  await world.start();
  const agent = await openAgent(world);
  const { page, proxy, goOffline } = await visitThroughProxy(world, visit);
  await openPane(page, agent.pane);
  const notice = page.getByRole('article', { name: /^Not sent/ });
  const field = page.getByLabel('Message to');
  await goOffline();
  await write(page, 'hello');
  agent.show({ command: 'make' });
  await agent.pane.waiting();
  proxy.restore();
  await page.locator('summary', { hasText: 'Not sent' }).tap();
  await Promise.all([see(notice, 'A question is open.'), see(notice, 'make')]);
  await expect.poll(() => field.inputValue()).toBe('hello');
  expect(world.read('got')).toBe('');

  agent.show({});
  await card(page, 'make').waitFor({ state: 'detached' });
  await goOffline();
  await write(page, 'hello');
  await field.fill('the next one');
  await agent.pane.message({ text: 'from the desk' });
  await agent.pane.when('a new turn', ({ status }) => status === 'running');
  proxy.restore();
  await see(notice, 'The agent had moved on to another turn.');
  await button(notice, 'Dismiss').tap();
  await see(page.getByRole('article', { name: /^Draft kept/ }), 'hello');
  expect([await field.inputValue(), agent.acts()]).toEqual(['the next one', [{ message: 'from the desk' }]]);
});

test('messages wait for a working agent, through its question, and go one a turn', async ({
  world,
  visit,
}) => {
  await world.start();
  const agent = await openAgent(world, { working: true });
  const page = await visit();
  await openPane(page, agent.pane);
  for (const text of ['one', 'two']) await write(page, text, 'Send when free');
  await see(page, 'It goes when the agent is free.');

  agent.show({ command: 'make', next: { working: true } });
  await button(card(page, 'make'), 'Yes').tap();
  await agent.pane.when('work', ({ status }) => status === 'running');
  const approval = { command: 'make', choice: 1 };
  expect(agent.acts()).toEqual([approval]);
  agent.show({});
  await expect.poll(agent.acts).toEqual([approval, { message: 'one' }]);
  await see(
    page.getByRole('article', { name: /^Queued/ }).filter({ hasText: 'two' }),
    'It goes when the agent is free.',
  );
  agent.show({ working: false });
  await expect.poll(agent.acts).toEqual([approval, { message: 'one' }, { message: 'two' }]);
});

test('without a service worker, the outbox still opens once the link is down', async ({ world, visit }) => {
  await world.start();
  await world.open(sh.ask('TYPE: confirm', 'PROMPT: Deploy?') + sh.drain);
  const page = await visit({ worker: false });
  await button(page, 'Approve').tap({ trial: true });
  await expect.poll(() => page.evaluate(() => Boolean(customElements.get('bk-outbox')))).toBe(true);
  await world.stop();
  await button(page, 'Approve').tap();
  await page.locator('bk-question-card').getByRole('link', { name: 'Outbox' }).tap();
  await see(page.locator('bk-outbox'), 'Deploy?');
});
