import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { button, card, goTo, openTab, see, stored, test } from '../support/browser.ts';
import { openPane, visitThroughProxy, write } from '../support/tunnel.ts';
import { reachWorker } from '../support/worker.ts';
import { sh } from '../support/world.ts';

const DEPLOY = sh.ask('TYPE: confirm', 'MESSAGE: Deploy?') + sh.take;

test('the app starts with no link, and an answer given then goes once when it is back', async ({
  world,
  visit,
}) => {
  await world.start();
  await (await world.open(DEPLOY + DEPLOY + sh.drain)).waiting();
  await (await world.open(`read -rsp 'Password: ' secret; echo "$secret" >> got`)).waiting();
  const { page: first, proxy } = await visitThroughProxy(world, visit, '/x/');
  await first.close();
  proxy.cut();

  const page = await openTab(first, proxy.url);
  await see(page, /^Offline, as of \d/);
  await see(card(page, 'Password'), 'A secret is never queued.');
  expect(await button(card(page, 'Password'), 'Send').isDisabled()).toBe(true);
  await button(page, 'Cancel').tap();
  await button(page, 'Take back').tap();
  await button(page, 'Approve').tap();
  await see(card(page, 'Deploy?'), 'It goes when the link is back.');

  // None of these views was opened while there was a link.
  for (const [view, words] of [
    ['settings', 'Checklist'],
    ['panes', 's0'],
    ['outbox', 'Your answer: Approve'],
  ]) {
    await goTo(page, `#/${view}`);
    await see(page, words);
  }
  await page.reload();
  await see(page, 'Queued');
  expect(world.read('got')).toBe('');
  proxy.restore();
  await see(page, 'Nothing waits to be sent');
  expect([world.read('got'), proxy.strays]).toEqual(['yes\n', []]);
});

test('with the app closed, an answer goes out, and one whose question was replaced does not', async ({
  world,
  visit,
}) => {
  await world.start();
  await (await world.open(DEPLOY + sh.drain)).waiting();
  const agent = await openAgent(world, { command: 'npm test' });
  await agent.pane.waiting();
  const { page, proxy } = await visitThroughProxy(world, visit);
  const context = page.context();
  const worker = await reachWorker(context, proxy.url);
  const shown = await worker.recordShown();
  await context.setOffline(true);
  proxy.cut();
  await button(page, 'Approve').tap();
  await button(card(page, 'npm test'), 'Yes').tap();
  await expect.poll(() => page.getByText('Take back').count()).toBe(2);
  expect(await page.getByText('Beckon must be open').count()).toBe(0);
  await page.close();

  agent.show({ command: 'rm -rf ~' });
  await agent.pane.waiting(({ context }) => context.includes('rm -rf'));
  proxy.restore();
  await context.setOffline(false);
  await expect
    .poll(shown)
    .toMatchObject([{ title: 'Not sent', body: expect.stringContaining('question had changed') }]);
  expect([world.read('got'), agent.acts()]).toEqual(['yes\n', []]);

  const again = await openTab(page, proxy.url);
  const notice = again.getByRole('article', { name: /^Not sent/ });
  expect(await notice.innerText()).toMatch(/You answered\s+Do you want to proceed\?.*Asked instead/s);
  await Promise.all([see(notice, 'npm test'), see(notice, 'rm -rf ~')]);
  await expect.poll(worker.notifications).toEqual([]);
});

test('a response lost after the keys were typed, and a crash of the relay, type nothing twice', async ({
  world,
  visit,
}) => {
  await world.start();
  const agent = await openAgent(world, { working: true });
  const { page, proxy } = await visitThroughProxy(world, visit);
  await openPane(page, agent.pane);
  proxy.cutAfter(/messages$/);
  await write(page, 'only once');
  await see(page, 'It may have arrived, and is never typed twice.');
  expect(await button(page, 'Take back').count()).toBe(0);

  await world.stop('SIGKILL');
  await page.reload();
  await world.start();
  proxy.restore();
  await see(page, /^Delivered$/);
  expect(agent.acts()).toEqual([{ message: 'only once' }]);
  expect(await page.getByLabel('Message to').inputValue()).toBe('');
});

test('two tabs and the worker send each message once and in order, past one that is refused', async ({
  world,
  visit,
}) => {
  await world.start();
  const agent = await openAgent(world);
  const { page, proxy, goOffline } = await visitThroughProxy(world, visit);
  const worker = await reachWorker(page.context(), proxy.url);
  await openPane(page, agent.pane);
  // The first tab leaves the stream to the second, and listens on a WebSocket.
  const isOnSocket = page.waitForEvent('websocket').then((socket) => socket.waitForEvent('framereceived'));
  const other = await openTab(page, page.url());
  await isOnSocket;
  await goOffline();
  const tooLong = 'long '.repeat(500);
  await write(page, 'one');
  await write(other, 'two');
  await write(page, tooLong);
  await write(other, 'three');
  await see(page, 'and 3 more');

  proxy.limitBodies(2000);
  proxy.restore();
  await worker.sync('outbox');
  await expect.poll(() => agent.acts().map(({ message }) => message)).toEqual(['one', 'two', 'three']);
  for (const tab of [page, other]) await see(tab, 'A proxy in front of the relay refused it (HTTP 413).');
  expect(proxy.requests.filter((request) => request.endsWith('/messages'))).toHaveLength(3);
  await expect.poll(() => page.getByLabel('Message to').inputValue()).toBe(tooLong);
});

test('a new version waits for a tap, and keeps the outbox and the draft', async ({ world, visit }) => {
  await world.start();
  await (await world.open(DEPLOY + sh.drain)).waiting();
  const agent = await openAgent(world);
  const { page, proxy, goOffline } = await visitThroughProxy(world, visit);
  await goTo(page, '#/outbox');
  await page.getByLabel('Hold everything for review').check();
  await goTo(page, '#/');
  await goOffline();
  await button(page, 'Approve').tap();
  await openPane(page, agent.pane);
  for (const text of ['one', 'two']) await write(page, text);
  await page.getByLabel('Message to').fill('half a thou');

  proxy.edit('index.html', (html) => html.replace('<html', '<html data-version="next"'));
  proxy.edit('sw.js', (script) => script.replace(/(index\.html\W+revision\W+)\w/, '$1next'));
  proxy.restore();
  await see(page, 'A new version of Beckon is ready.');
  const version = () => page.locator('html').getAttribute('data-version');
  expect(await version()).toBe(null);
  await button(page, 'Reload').tap();
  await expect.poll(version).toBe('next');
  expect(await page.getByLabel('Message to').inputValue()).toBe('half a thou');

  await goTo(page, '#/outbox');
  await see(page, '3 replies.');
  expect(world.read('got')).toBe('');
  await button(page, 'Send all').tap();
  await see(page, 'Nothing waits to be sent');
  expect(agent.acts()).toEqual([{ message: 'one' }, { message: 'two' }]);
  expect(world.read('got').match(/yes\n/g)).toHaveLength(1);
});

test('a device revoked while it was away sends nothing, and keeps only what was written on it', async ({
  world,
  visit,
}) => {
  await world.start();
  const agent = await openAgent(world, { command: 'make secret-target' });
  await agent.pane.waiting();
  const { page, proxy, goOffline } = await visitThroughProxy(world, visit);
  await goOffline();
  await button(page, 'Yes').tap();
  await openPane(page, agent.pane);
  await write(page, 'then the docs', 'Send when free');
  const [device] = (await world.api('GET', '/devices')).body;
  await world.api('DELETE', `/devices/${device.id}`);
  proxy.restore();

  await see(page, "This device's access was revoked.");
  await expect.poll(() => stored(page)).not.toMatch(/secret-target|token|proceed/);
  expect(await stored(page)).toContain('then the docs');
  expect(agent.acts()).toEqual([]);
});
