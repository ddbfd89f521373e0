import { expect } from 'vitest';
import { button, goTo, see, workerlessTest as test } from '../support/browser.ts';
import { until } from '../support/world.ts';
import { joinLab, untilStatus } from './lab.ts';
import { moveIn } from './tenant.ts';

test("the app starts a project's agent in its workspace, and a task shows what holds it up", async ({
  world,
  visit,
}) => {
  joinLab(world);
  const { bench, heard } = await moveIn(world);
  const page = await visit();
  await goTo(page, '#/sessions');
  await button(page, 'web').tap();
  await expect.poll(() => page.getByLabel('Where').inputValue()).toBe('box');
  await page.getByLabel('Agent', { exact: true }).selectOption('talker');
  await button(page, 'Start agent').tap();
  expect(await until('its launch', async () => (await heard())[0])).toMatchObject({ cwd: '/home/agent' });
  await page.waitForURL(/#\/panes\//);

  const task = await bench.create(`run: beckon ask 'Which line?' >> app.js`);
  await goTo(page, `#/tasks/${task.id}`);
  await page.getByRole('link', { name: 'Answer' }).waitFor();
  await world.api('POST', '/workspaces/box/stop');
  await untilStatus(world, 'box', 'stopped');
  await see(page, 'Workspace stopped');
  await page.getByRole('link', { name: 'Go to Workspaces' }).waitFor();
});
