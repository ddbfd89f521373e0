import { expect, onTestFinished } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { violations } from '../support/accessibility.ts';
import { button, goTo, PLAIN_HOST, see } from '../support/app.ts';
import { attachClient, shownPanes, standIn } from '../support/desk.ts';
import { test } from '../support/extension-test.ts';
import { openProxy } from '../support/proxy.ts';
import { startPushService } from '../support/push-service.ts';
import { sh, until, World } from '../support/world.ts';

const confirm = (prompt) => sh.ask('TYPE: confirm', `PROMPT: ${prompt}`) + sh.take;

test('the badge is right through a stopped worker, a restart and a revoked token', async ({
  world,
  extension,
}) => {
  await world.start();
  const device = await extension.pair(world);
  await expect.poll(extension.icon).toBe('green');
  const agent = await openAgent(world, { error: 'API Error: 500' });
  await expect.poll(extension.icon).toBe('red');
  agent.show({ command: 'npm test' });
  const pane = await world.open(confirm('Deploy?') + confirm('Really?') + sh.drain);
  await expect.poll(extension.badge).toBe('2');
  expect(await extension.icon()).toBe('amber');

  await world.stop('SIGKILL');
  await expect.poll(extension.icon).toBe('grey');
  expect([await extension.badge(), await extension.title()]).toEqual([
    '',
    expect.stringContaining('cannot be reached'),
  ]);
  await world.start();
  await expect.poll(extension.badge).toBe('2');

  // Nothing but its own alarm starts it again.
  await extension.stopWorker();
  await agent.pane.answer({ type: 'choice', value: 'No' });
  await expect.poll(extension.badge).toBe('1');

  const popup = await extension.open('popup');
  await see(popup, 'Deploy?');
  await pane.answer({ type: 'confirm', value: true });
  await see(popup, 'Really?');
  expect(await popup.getByText('Deploy?', { exact: true }).count()).toBe(0);

  await world.api('DELETE', `/devices/${device}`);
  await see(popup, 'Access was revoked');
  await expect.poll(extension.badge).toBe('');
  await expect.poll(extension.stored).not.toMatch(/Really|token/);
  await extension.pair(world);
  await expect.poll(extension.badge).toBe('1');
});

test('the options page pairs with several relays, and asks for no more than one host', async ({
  world,
  extension,
}) => {
  const other = new World();
  onTestFinished(() => other.close());
  other.write('state/config.yaml', `allowed_hosts: [${PLAIN_HOST}]`);
  await Promise.all([world.start(), other.start()]);
  await Promise.all([world, other].map((one) => one.open(confirm('Deploy?') + sh.drain)));
  const options = await extension.open('options');
  const tryLink = async (link, words) => {
    await options.getByLabel('Pairing link').fill(link);
    await button(options, 'Pair').click();
    await see(options.getByRole('status'), words);
  };
  await tryLink('ABCD-2345', 'Paste the whole link');
  await tryLink(`${world.url}/#pair=ABCD-2345`, 'That code is wrong');

  await tryLink(`${world.url}/wrong/#pair=ABCD-2345`, 'Check the path');

  // One relay under two addresses counts once.
  await extension.pair(world);
  await extension.pair(world, { base: (await openProxy(world)).url });
  await expect.poll(async () => (await world.api('GET', '/devices')).body).toHaveLength(1);

  // No test can press the browser's own dialog. Allowed beforehand in its settings, the host needs none.
  const hosts = async () => (await options.evaluate(() => chrome.permissions.getAll())).origins.join();
  const settings = await extension.context.newPage();
  await settings.goto('chrome://extensions', { waitUntil: 'commit' });
  const grant = [new URL(extension.origin).host, `http://${PLAIN_HOST}/*`];
  await settings.evaluate((args) => chrome.developerPrivate.addHostPermission(...args), grant);
  await extension.pair(other, { base: `http://${PLAIN_HOST}:${other.port}/`, scope: 'read' });
  expect((await hosts()).split(',').filter((host) => !/127|localhost|::1/.test(host))).toEqual([grant[1]]);
  await expect.poll(extension.badge).toBe('2');
  await see(options, 'This device is read-only.');
  await options.bringToFront();
  expect(await violations(options)).toEqual([]);

  await world.stop();
  await expect.poll(async () => [await extension.badge(), await extension.icon()]).toEqual(['1', 'grey']);
  await button(options, `Remove ${PLAIN_HOST}:${other.port}`).click();
  await see(options, 'Removed');
  expect([(await other.api('GET', '/devices')).body, await hosts()]).toEqual([
    [],
    expect.not.stringContaining(PLAIN_HOST),
  ]);
});

test('a question notifies once, takes an answer, and leaves that to an app that notifies', async ({
  world,
  extension,
}) => {
  const service = await startPushService();
  world.write('state/config.yaml', `notify: { push_origins: ["${service.origin}"] }`);
  await world.start();
  const proxy = await openProxy(world);
  await extension.pair(world, { base: proxy.url });
  const pane = await world.open(['One?', 'Two?', 'Three?', 'Four?'].map(confirm).join('') + sh.drain);
  const messages = async () => (await extension.notifications()).map(({ message }) => message);

  const [first] = await until('a notification', async () => {
    const shown = await extension.notifications();
    return shown.length > 0 && shown;
  });
  expect(first).toMatchObject({ message: 'One?', buttons: ['Approve', 'Cancel'] });
  await extension.press(first.id, 1);
  await expect.poll(messages).toEqual([expect.stringContaining('Two?')]);
  await pane.answer({ type: 'confirm', value: true });
  await expect.poll(messages).toEqual([expect.stringContaining('Three?')]);

  // The app is paired later than the extension, whose visit it remembers.
  const app = await extension.context.newPage();
  await app.goto(`${proxy.url}#pair=${(await world.api('POST', '/pairings', {})).body.code}`);
  await until('the app to name its neighbour', () => proxy.requests.includes('PUT push/neighbour'));
  const token = await app.evaluate(() => JSON.parse(localStorage['beckon:1:/:access:token']).value);
  await goTo(app, '#/settings');
  await app.getByText("The count in a desktop browser's toolbar").click();
  const zip = await app.getByRole('link', { name: 'Download for Chrome' }).evaluate(({ href }) => href);
  expect(await (await fetch(zip)).text()).toMatch(/^PK[\s\S]*manifest\.json/);
  await app.close();
  await world.api('POST', '/push/subscription', service.mailbox().subscription, { 'beckon-token': token });

  await pane.answer({ type: 'confirm', value: true });
  const { prompt_id } = await pane.waiting(({ prompt }) => prompt === 'Four?');
  await expect.poll(() => extension.observer.evaluate(told)).toEqual([prompt_id]);
  await see(await extension.open('options'), 'The app in this browser notifies');
  expect(await messages()).toEqual([]);
  expect(await extension.worker.evaluate(() => self.created.length)).toBe(3);
  expect(world.read('got')).toBe('no\nyes\nyes\n');
});

test('a notification with no answer buttons leads to the terminal and the editor', async ({
  world,
  extension,
}) => {
  const editorArguments = standIn(world, 'cursor');
  await world.start({ env: { DISPLAY: ':none' } });
  await extension.pair(world);
  await attachClient(world);
  const askAndPress = async (prompt, index) => {
    const pane = await world.open(sh.ask('TYPE: text', `PROMPT: ${prompt}`) + sh.drain);
    const find = async () =>
      (await extension.notifications()).find(({ message }) => message.includes(prompt));
    const { id, buttons } = await until('its notification', find);
    expect(buttons).toEqual(['Open terminal', 'Open editor']);
    await extension.press(id, index);
    return pane;
  };

  const pane = await askAndPress('Branch?', 0);
  await expect.poll(() => shownPanes(world)).toEqual([pane.id]);
  await askAndPress('Title?', 1);
  await expect.poll(editorArguments).toContain(world.dir);
});

/** Runs in a page of the extension. The questions that the worker has dealt with. */
async function told() {
  const { 'beckon:1:told': all = {} } = await chrome.storage.local.get();
  return Object.values(all).map(({ promptId }) => promptId);
}
