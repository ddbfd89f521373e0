import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { button, see } from '../support/app.ts';
import { makeRule } from '../support/automation.ts';
import { test } from '../support/extension-test.ts';

test('the popup shows a countdown, and stops it', async ({ world, extension }) => {
  await world.start();
  await extension.pair(world);
  const { pane } = await openAgent(world, { command: 'npm test' });
  await makeRule(world, pane, { answer: 'Yes', mode: 'answer', countdown_s: 90 });
  const popup = await extension.open('popup');
  await see(popup, /A rule answers Yes in \d+ s/);
  await button(popup, 'Stop countdown').click();
  await see(popup, 'cancelled the countdown');
  expect((await pane.get()).automation?.state).toBe('cancelled');
});
