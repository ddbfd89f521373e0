import { userInfo } from 'node:os';
import { expect } from 'vitest';
import { violations } from '../support/accessibility.ts';
import { button, goTo, PLAIN_HOST, see, workerlessTest as test } from '../support/browser.ts';
import { attachClient, shownPanes } from '../support/desk.ts';
import { sh } from '../support/world.ts';

// What needs an engine or ttyd is in e2e/workspaces.

test('without an engine, the view and the command say what is missing, and the form keeps its draft', async ({
  world,
  visit,
}) => {
  await world.start({ env: { DOCKER_HOST: `unix://${world.dir}/no-engine.sock` } });
  const page = await visit();
  await goTo(page, '#/workspaces');
  await see(page, 'No workspaces yet');
  await see(page.getByRole('region', { name: 'The server is not ready for workspaces' }), 'Docker');
  await button(page, 'Create a workspace').tap();
  await page.getByLabel('Name').fill('api');
  await button(page, 'Create').tap();
  await see(page, /Not created\. .*Docker/);
  expect(await violations(page)).toEqual([]);
  await page.reload();
  expect(await page.getByLabel('Name').inputValue()).toBe('api');

  const refusal = await world.beckon(['workspace', 'create', 'api']);
  expect([refusal.exitCode, refusal.stderr]).toEqual([1, expect.stringContaining('Docker')]);
});

test('on a phone, Attach is an ssh link and the line to copy, and leads to the IDE and the desk', async ({
  world,
  visit,
}) => {
  world.write('state/config.yaml', `allowed_hosts: [${PLAIN_HOST}]\nattach: { ide: "https://code.test" }`);
  await world.start();
  const pane = await world.open(sh.ask('TYPE: confirm', 'PROMPT: Deploy?') + sh.drain);
  const { uid } = await pane.waiting();
  await attachClient(world);
  const page = await visit({ base: `http://${PLAIN_HOST}:${world.port}/` });
  await goTo(page, `#/panes/${uid}`);
  await button(page, /^Attach: /).tap();
  const dialog = page.getByRole('dialog');
  const addressOf = (name) => dialog.getByRole('link', { name }).getAttribute('href');

  expect(await addressOf('ssh://')).toBe(`ssh://${userInfo().username}@${PLAIN_HOST}`);
  expect(await addressOf('code-server')).toBe(`https://code.test/?folder=${encodeURIComponent(world.dir)}`);
  expect(await dialog.getByText(/terminal here|ttyd/).count()).toBe(0);
  await see(dialog, `tmux -S ${world.socket} attach -t ${pane.id}`);
  await button(dialog, 'Copy the command').tap();
  await see(dialog, 'Copied');
  expect(await violations(page)).toEqual([]);
  await button(dialog, /^Open terminal/).tap();
  await see(page, 'Selected in tmux');
  expect(await shownPanes(world)).toEqual([pane.id]);
});
