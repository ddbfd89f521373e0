import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { button, card, goTo, see, workerlessTest as test } from '../support/browser.ts';

test('an agent gets a message, a stop and keys, and no message while it asks', async ({ world, visit }) => {
  await world.start();
  const agent = await openAgent(world);
  const page = await visit();
  await goTo(page, `#/panes/${(await agent.pane.get()).uid}`);
  const field = page.getByLabel('Message to');
  await field.pressSequentially('one\ntwo');
  await button(page, 'Send').tap();
  await expect.poll(() => field.inputValue()).toBe('');
  await button(page, 'Stop').tap();
  await see(page, 'Stopped');
  expect(agent.acts()).toEqual([{ message: 'one\ntwo' }, { interrupted: true }]);

  await field.fill('hello');
  agent.show({ command: 'make' });
  await card(page, 'make').waitFor();
  expect(await button(page, 'Send').isDisabled()).toBe(true);
  await button(page, 'Key bar').tap();
  await button(page, '2').tap();
  await expect.poll(() => agent.acts().at(-1)).toEqual({ command: 'make', choice: 2 });
  expect(await field.inputValue()).toBe('hello');
  expect(world.read('got')).not.toContain('hello');
});

test("the inbox's bar names its target, and asks before a shell command", async ({ world, visit }) => {
  await world.start();
  const agent = await openAgent(world, { working: true });
  await world.api('PATCH', agent.pane.path, { name: 'Builder' });
  const page = await visit();
  await button(page, 'Message Builder').tap();
  const field = page.getByLabel('Message to Builder');
  await field.fill('!rm -rf build');
  await button(page, 'Send').tap();
  await button(page.getByRole('dialog'), 'Cancel').tap();
  await field.fill('Run the tests');
  await button(page, 'Send').tap();
  await expect.poll(agent.acts).toEqual([{ message: 'Run the tests' }]);
});

test('Ctrl-C stops a program that prints without pause, after a confirmation', async ({ world, visit }) => {
  await world.start();
  const loop = 'while :; do echo "$RANDOM" | tr 0-9 a-j; sleep 0.02; done';
  const pane = await world.open(`trap 'echo stopped > got; exec sleep 900' INT\n${loop}`);
  const page = await visit();
  await goTo(page, `#/panes/${(await pane.listed()).uid}?tab=screen`);
  await button(page, 'Ctrl-C').tap();
  expect(world.read('got')).toBe('');
  await button(page, 'Send Ctrl-C').tap();
  await expect.poll(() => world.read('got')).toBe('stopped\n');
});

test('Ctrl-C does not reach what opened during its confirmation', async ({ world, visit }) => {
  await world.start();
  const agent = await openAgent(world);
  const page = await visit();
  await goTo(page, `#/panes/${(await agent.pane.get()).uid}?tab=screen`);
  await button(page, 'Ctrl-C').tap();
  agent.show({ command: 'make' });
  await card(page, 'make').waitFor();
  await button(page, 'Send Ctrl-C').tap();
  await see(page, 'The screen changed before the key arrived.');
  expect(world.read('got')).toBe('');
});
