import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { violations } from '../support/accessibility.ts';
import { button, DESKTOP, goTo, PHONE, see, workerlessTest as test } from '../support/browser.ts';
import { Workbench } from '../support/tasks.ts';

const still = (device) => ({ device: { ...device, reducedMotion: 'reduce' } });

test('on a phone, a message is sent back once and then merged', async ({ world, visit }) => {
  const bench = new Workbench(world, { web: { keywords: ['login'], test: 'grep 8080 app.js' }, api: {} });
  await world.start();
  const page = await visit(still(PHONE));
  const check = async (view) => expect.soft(await violations(page), view).toEqual([]);

  await goTo(page, '#/new-task');
  const message = page.getByLabel('What is to be done?');
  await message.fill('Tidy up');
  await button(page, 'Start').tap();
  await see(page, 'Choose a project');
  await message.fill(`Fix the login <b>redirect</b>\nrun: echo 'redirect();' >> app.js`);
  await check('form');
  await button(page, 'Start').tap();
  await button(page, 'Active 1').waitFor();
  const task = bench.task('t-001');
  await task.ready();

  await goTo(page, '#/');
  await expect.poll(() => page.title()).toBe('(1) Inbox · Beckon');
  await page.getByRole('region', { name: 'Review ready' }).getByText('login <b>redirect</b>').tap();
  await see(page, 'Tests failed');
  await button(page, /^Comment on .*3/).tap();
  await page.getByRole('textbox', { name: /^Comment on/ }).fill('Say where to');
  await page.getByText('Commit:').tap();
  await page.getByLabel('Commit message').fill('Redirect after the login');
  await button(page, 'Reject (1)').tap();
  await page.getByLabel('What should the agent change?').fill('run: sed -i s/3000/8080/ app.js');

  await page.reload();
  await button(page, 'Reject (1)').tap();
  await see(page.locator('bk-diff'), 'redirect();');
  // On a slow link, the new diff is asked for before it has arrived. One tap must do.
  let letDiffsThrough = () => {};
  const slowLink = new Promise((resolve) => {
    letDiffsThrough = resolve;
  });
  await page.route('**/tasks/t-001/diff*', (route) => slowLink.then(() => route.continue()));
  await button(page, 'Send back').tap();
  const second = await task.when('to pass', ({ ready, tests }) => ready && tests?.state === 'passed');
  expect(bench.heard().at(-1).prompt).toContain('app.js:3\n> redirect();\nSay where to');

  await see(page, 'The diff has changed.');
  expect(await page.locator('bk-diff').getByText('8080').count()).toBe(0);
  expect(await button(page, 'Approve and merge').count()).toBe(0);
  await button(page, 'Load the new diff').tap();
  letDiffsThrough();
  await see(page.locator('bk-diff'), '8080');

  // A file changes while the approval is on its way.
  await page.route('**/tasks/t-001', (route) => {
    if (route.request().method() === 'PATCH') writeFileSync(join(second.worktree, 'late.txt'), 'by hand\n');
    return route.continue();
  });
  await button(page, 'Approve and merge').tap();
  await see(page.locator('bk-task-orders'), 'The files have changed');
  expect(bench.repositories.web.log()).toEqual(['Begin']);
  await button(page, 'Review again').tap();
  await button(page, 'Load the new diff').tap();
  await see(page, 'late.txt');
  await button(page, 'Approve and merge').tap({ trial: true });
  await check('diff');
  await button(page, 'Approve and merge').tap();

  await see(page, /^\s*Merged\s*$/);
  expect(bench.repositories.web.log()).toEqual(['Redirect after the login', 'Begin']);
  await button(page, 'Overview').tap();
  await see(page, 'Resume id');
  await check('overview');
  expect(await page.title()).toBe('Task t-001 · Beckon');
});

test('the board moves a card where that makes sense, and approves nothing unseen', async ({
  world,
  visit,
}) => {
  const bench = new Workbench(world);
  await world.start();
  const first = await bench.create('Add a file\nrun: touch new.txt', { start: false });
  const second = await bench.create('Use the file', { after: [first.id] });
  const page = await visit(still({ viewport: { ...DESKTOP.viewport, height: 720 } }));
  const column = (name) => page.getByRole('region', { name, exact: true });
  const cardIn = (name) => column(name).locator('article', { hasText: 'Add a file' });

  await goTo(page, '#/board');
  await see(page, 'Waits for t-001.');
  expect(await page.locator('bk-nav').evaluate((rail) => rail.scrollHeight - rail.clientHeight)).toBe(0);
  await cardIn('Backlog').dragTo(column('Done'));
  expect(await first.get()).toMatchObject({ status: 'backlog', waits_for: 'start' });
  await cardIn('Backlog').dragTo(column('Running'));
  await cardIn('Review').dragTo(column('Done'));
  await see(page.locator('bk-diff'), 'new.txt');
  expect(await first.get()).toMatchObject({ status: 'review', decisions: [] });

  await page.goBack();
  await button(page, 'Move t-001').click();
  expect.soft(await violations(page)).toEqual([]);
  await button(page, 'Cancel the task').click();
  await button(page.locator('bk-dialog'), 'Cancel the task').click();
  await see(column('Backlog'), 'Held, because t-001 was cancelled.');

  await page.getByLabel('Search the tasks').fill('use the');
  await page.getByRole('link', { name: 'Show as a list' }).click();
  await button(page, 'Completed 0').waitFor();
  await see(page, '0 of 2 done');
  expect.soft(await violations(page)).toEqual([]);

  const reader = await visit({ scope: 'read' });
  await goTo(reader, `#/tasks/${second.id}`);
  await see(reader, 'Held, because');
  const offered = await reader.locator('bk-task').getByRole('button').allInnerTexts();
  expect(offered).toEqual(['Overview', 'Execute', 'Review']);
});

test('a brainstorm becomes a project with tasks', async ({ world, visit }) => {
  const bench = new Workbench(world);
  world.write('design.md', '# Meals\n\nPlans a week.\n\n## Tasks\n\n- List the meals\n- Print the list\n');
  await world.start();
  const page = await visit();

  await goTo(page, '#/brainstorm');
  await page.getByLabel('Your idea').fill('A planner\nrun: cp ~/design.md .beckon-task/design.md');
  await button(page, 'Start talking').tap();
  await button(page, 'Review the design').tap();
  await see(page, 'Plans a week.');
  await button(page, 'Turn into work').tap();
  await page.getByLabel('Name').fill('meals');
  await page.getByLabel('Folder').fill('~/meals');
  await page.getByLabel('Start now').uncheck();
  await button(page, 'Create').tap();

  await button(page, 'Active 2').waitFor();
  expect(await bench.task('t-003').get()).toMatchObject({
    project: 'meals',
    msg: 'Print the list',
    after: ['t-002'],
  });
});

test('the board marks a task with no change as done', async ({ world, visit }) => {
  const bench = new Workbench(world);
  await world.start();
  const task = await bench.create('Check the headers\nsay: They are all in place.');
  const page = await visit(still(DESKTOP));
  const column = (name) => page.getByRole('region', { name, exact: true });

  await goTo(page, '#/board');
  await see(column('Running'), 'Your turn');
  await button(page, `Move ${task.id}`).click();
  await button(page, 'To Done: Mark as done').click();
  await see(column('Done'), 'Done, no change');
  await task.done();
  expect(bench.repositories.web.log()).toEqual(['Begin']);
});
