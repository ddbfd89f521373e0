import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { button, launchOptions, PLAIN_HOST, see, test } from '../support/browser.ts';
import { openProxy } from '../support/proxy.ts';
import { workerReady } from '../support/worker.ts';
import { sh } from '../support/world.ts';

test('the app can be installed, also under a sub-path', async ({ world }) => {
  await world.start();
  const proxy = await openProxy(world, '/x/');
  // An ordinary context counts as incognito, where nothing can be installed.
  const context = await chromium.launchPersistentContext(join(world.dir, 'profile'), launchOptions());
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(proxy.url);
  await workerReady(page);
  const session = await context.newCDPSession(page);
  expect(await session.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] });

  const { errors, data } = await session.send('Page.getAppManifest');
  const { icons, shortcuts } = JSON.parse(data);
  expect([errors, shortcuts.length, icons.some(({ purpose }) => purpose === 'maskable')]).toEqual([
    [],
    3,
    true,
  ]);
  for (const { src } of icons)
    expect((await fetch(proxy.url + src)).headers.get('content-type')).toBe('image/png');
  expect(proxy.strays).toEqual([]);
  await context.close();
});

test('on plain http the app says what it lacks, shows the cure, and still queues', async ({
  world,
  visit,
}) => {
  world.write('state/config.yaml', `allowed_hosts: [${PLAIN_HOST}]`);
  await world.start();
  await (await world.open(sh.ask('TYPE: confirm', 'MESSAGE: Deploy?') + sh.take + sh.drain)).waiting();
  const proxy = await openProxy(world);
  const page = await visit({ base: `http://${PLAIN_HOST}:${proxy.port}/` });
  await page.getByRole('link', { name: 'How to get it' }).tap();
  await page.getByRole('button', { name: `--to 127.0.0.1:${world.port}` }).waitFor();
  await page.goBack();

  proxy.cut();
  await button(page, 'Approve').tap();
  await see(page, 'Beckon must be open to send it.');
  proxy.edit('index.html', (html) => html.replace(/index-[\w-]+\.js/, 'index-next.js'));
  proxy.restore();
  await expect.poll(() => world.read('got')).toBe('yes\n');
  await see(page, 'A new version of Beckon is ready.');
});
