import { expect } from 'vitest';
import { button, card, goTo, see } from '../support/app.ts';
import { asking } from '../support/asking.ts';
import { workerlessTest as test } from '../support/browser.ts';

test("a script's question is answered from the inbox, and a killed script is dismissed", async ({
  world,
  visit,
}) => {
  await world.start({ tmux: false });
  const killed = world.beckon(['ask', 'Name?']);
  const script = world.beckon(['ask', 'Where to?', '--choice', 'Staging', '--choice', 'Production']);
  const pane = await asking(world, 'Name?');
  killed.kill('SIGKILL');
  const page = await visit();
  await see(page, 'It has stopped reporting.');
  await button(card(page, 'Where to?'), 'Production').tap();
  expect((await script).stdout).toBe('Production');

  await goTo(page, `#${pane.path}`);
  await button(page, 'Dismiss').tap();
  await button(page, 'Delete the log').tap();
  await expect.poll(async () => (await world.api('GET', pane.path)).status).toBe(404);
});
