import { expect } from 'vitest';
import { button, card, see, workerlessTest as test } from '../support/browser.ts';

test('an empty inbox offers the demo, which can be answered and stopped', async ({ world, visit }) => {
  await world.start({ tmux: false });
  const page = await visit();
  await button(page, 'Start the demo').tap();
  await button(card(page, 'Where should'), 'Production').tap();
  await card(page, 'to Production?').waitFor();
  await button(page, 'Stop the demo').tap();
  await see(page, 'No panes yet');
  expect((await world.api('GET', '/panes')).body).toEqual([]);
});
