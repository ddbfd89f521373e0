import { expect } from 'vitest';
import { button, goTo, see } from '../support/app.ts';
import { workerlessTest } from '../support/browser.ts';
import { test as extensionTest } from '../support/extension-test.ts';
import { FarSide } from '../support/far-side.ts';
import { sh } from '../support/world.ts';

/** The source is out of reach from the start, so no pane of it is known. */
async function comesIntoReach(world, open) {
  const far = await FarSide.start(world);
  const pane = await far.open(sh.ask('TYPE: confirm', 'PROMPT: Deploy?') + sh.take + sh.drain);
  far.cut();
  await world.start();
  const page = await open();
  await see(page, /“lab” is out of reach, so its questions may be missing \(wire: /);
  expect(await page.getByText('No open questions').count()).toBe(0);

  far.mend();
  await pane.when('its return', ({ prompt_id }) => prompt_id, 60_000);
  await button(page, 'Approve').waitFor();
  expect(await page.getByText('out of reach').count()).toBe(0);
}

workerlessTest('the app says which source is out of reach, until it is back', ({ world, visit }) =>
  comesIntoReach(world, visit),
);

extensionTest('so does the popup', ({ world, extension }) =>
  comesIntoReach(world, async () => {
    await extension.pair(world);
    return extension.open('popup');
  }),
);

workerlessTest(
  "a pane's view names its source, and says when it is out of reach",
  async ({ world, visit }) => {
    const far = await FarSide.start(world);
    const pane = await far.open(sh.ask('TYPE: confirm', 'PROMPT: Deploy?') + sh.drain);
    await world.start();
    const { uid } = await pane.waiting();
    const page = await visit();
    await goTo(page, `#/panes/${uid}`);
    await see(page.locator('bk-pane-header'), /^lab · /);
    far.cut();
    await see(page.locator('bk-pane-dock'), 'Out of reach.');
  },
);
