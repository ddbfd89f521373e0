import { expect } from 'vitest';
import { violations } from '../support/accessibility.ts';
import { button, goTo, see, workerlessTest as test } from '../support/browser.ts';
import { Workbench } from '../support/tasks.ts';

test("a project's form offers the workspaces by name", async ({ world, visit }) => {
  await world.start();
  const page = await visit();
  // Making one takes an engine.
  await page.route('**/workspaces', (route) => route.fulfill({ json: [{ name: 'api' }, { name: 'web' }] }));
  await goTo(page, '#/projects');
  await button(page, 'Add a project').tap();
  const field = page.getByLabel('Workspace', { exact: true });
  const offered = () => field.evaluate(({ list }) => [...list.options].map(({ value }) => value));
  await expect.poll(offered).toEqual(['api', 'web']);
});

test('a project, its triggers and a prompt are set up on the phone', async ({ world, visit }) => {
  const bench = new Workbench(world);
  world.write('state/projects.yaml', '# Mine\n');
  await world.start();
  const page = await visit();
  await goTo(page, '#/projects');
  const view = page.locator('bk-projects');
  const field = (label) => view.getByLabel(label, { exact: true });
  const file = () => world.read('state/projects.yaml');

  await button(view, 'Add a project').tap();
  await field('Name').fill('web');
  await field('Folder').fill('~/');
  await field('Keywords').fill('login, <b>css</b>');
  await button(view, 'Save').tap();
  await see(view, 'is not a git repository');
  await page.reload();
  await field('Folder').fill('~/web');
  await button(view, 'Save').tap();
  await see(view, '<b>css</b>');
  expect(file()).toMatch(/^# Mine\nprojects:\n {2}- name: web\n {4}path: ~\/web\n/);

  await button(view, 'Add a schedule or webhook').tap();
  await field('Name').fill('weekly');
  await field('Schedule').fill('0 9 * * 1');
  await field('Message').fill('Update the dependencies');
  await button(view, 'Save').tap();
  await see(view, 'Next run:');
  await button(view, 'Add a schedule or webhook').tap();
  await field('Name').fill('issues');
  await field('Starts a task').selectOption('webhook');
  await field('Message').fill('See to {{issue.title}}');
  await field('Only when').fill('action=opened');
  const secret = await view.locator('code.inset').textContent();
  expect(await violations(page)).toEqual([]);
  await button(view, 'Save').tap();
  await see(view, `${world.url}/webhooks/issues`);
  expect(file()).toContain(secret);

  await button(view, 'Edit the Execute prompt').tap();
  await field('Prompt').fill('{{message}}\n\nBe brief.');
  await button(view, 'Save').tap();
  await see(view, 'edited');
  await page.evaluate(() => {
    navigator.setAppBadge = async (badge) => Object.assign(window, { badge });
  });
  const task = await bench.create('run: touch new.js');
  await page.waitForFunction(() => window.badge === 1);
  expect(bench.heard()[0].prompt).toContain('Be brief.');

  world.write('state/projects.yaml', file().replace('keywords', 'keyword'));
  await see(view, 'Did you mean "keywords"?');
  await button(view, 'Edit web').tap();
  await button(view, 'Remove').tap();
  await see(page, 'Finish or cancel its tasks first: t-001');
  await button(page.locator('bk-dialog'), 'OK').tap();
  await task.patch('cancel');
  await page.waitForFunction(() => !window.badge);
  await button(view, 'Remove').tap();
  await button(page.locator('bk-dialog'), 'Remove').tap();
  await see(view, 'No projects yet');
  expect(file()).toBe('# Mine\nprojects:\n');
});
