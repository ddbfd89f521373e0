import { expect } from 'vitest';
import { button, card, DESKTOP, goTo, PLAIN_HOST, see, workerlessTest as test } from '../support/browser.ts';
import { attachClient, shownPanes, standIn } from '../support/desk.ts';
import { beckonRun, runInTab, Tab } from '../support/terminal.ts';
import { sh } from '../support/world.ts';

test('a card leads back to the desk, and sessions outside tmux say what became of them', async ({
  world,
  visit,
}) => {
  world.write('state/config.yaml', `allowed_hosts: [${PLAIN_HOST}]`);
  await world.start();
  const pane = await world.open(sh.ask('TYPE: confirm', 'PROMPT: Deploy?') + sh.drain);
  runInTab(world, 'echo "Cannot find module left-pad"; exit 3');
  const shell = new Tab(world, ['bash', '--norc']);
  shell.type(`${beckonRun(world, 'bash', '-c', "'echo started$((1+1)); cat'").join(' ')}\r`);
  const page = await visit({ base: `http://${PLAIN_HOST}:${world.port}/` });
  const dialog = page.getByRole('dialog');

  await button(card(page, 'Deploy?'), /^Open editor/).tap();
  const link = await dialog.getByRole('link', { name: 'VS Code over SSH' }).getAttribute('href');
  expect(link).toMatch(new RegExp(`^vscode://vscode-remote/ssh-remote\\+.+@${PLAIN_HOST}${world.dir}$`));
  await button(dialog, 'Copy command').tap();
  await see(dialog, 'Copied');
  await button(dialog, 'Close').tap();
  await attachClient(world);
  await button(card(page, 'Deploy?'), /^Open terminal/).tap();
  await see(page, 'Selected in tmux');
  expect(await shownPanes(world)).toEqual([pane.id]);

  await shell.shows('started2');
  shell.type('\x1a');
  await button(page.getByRole('region', { name: 'Detached' }), /^Reopen terminal/).tap();
  await see(page.locator('bk-desk-ways'), '`fg` there resumes it');
  await button(dialog, 'Close').tap();

  const errors = page.getByRole('region', { name: 'Errors' });
  await see(errors, 'Exited with 3');
  await see(errors.locator('bk-lines'), 'Cannot find module left-pad');
  await button(errors, /^Mark as seen/).tap();
  await goTo(page, '#/panes');
  await button(page, 'Closed').tap();
  await page.getByRole('link', { name: /exit code 3/ }).tap();
  await see(page, 'This session has ended.');
  await button(page, 'Dismiss').tap();
  await button(dialog, 'Delete the log').tap();
  await expect
    .poll(async () => (await world.api('GET', '/panes')).body.some(({ exit_code }) => exit_code))
    .toBe(false);
});

test("the dashboard's t and v lead to the selected pane's terminal and editor", async ({ world, visit }) => {
  const editorArguments = standIn(world, 'cursor');
  await world.start({ env: { DISPLAY: ':none' } });
  const pane = await world.open(sh.ask('TYPE: confirm', 'PROMPT: Deploy?') + sh.drain);
  await attachClient(world);
  const page = await visit({ device: DESKTOP });
  await goTo(page, '#/dashboard');
  await button(card(page, 'Deploy?'), 'Approve').click({ trial: true });
  await page.keyboard.press('j');
  await page.keyboard.press('t');
  await expect.poll(() => shownPanes(world)).toEqual([pane.id]);
  await page.keyboard.press('v');
  await expect.poll(editorArguments).toContain(world.dir);
});
