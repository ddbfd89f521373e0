import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { violations } from '../support/accessibility.ts';
import { button, goTo, see, workerlessTest as test } from '../support/browser.ts';

test('a rule is made from a card, its suggestion taken, its countdown stopped, and it is removed', async ({
  world,
  visit,
}) => {
  await world.start();
  const { show, acts } = await openAgent(world, { command: 'npm test', offersAlways: true });
  const phone = await visit();
  const form = phone.getByRole('dialog');
  await goTo(phone, '#/settings');
  await phone.getByLabel('Use rules').tap();
  await goTo(phone, '#/');
  await button(phone, 'Make a rule…').tap();
  await button(form, 'Save the rule').waitFor();
  expect(await form.getByRole('option').allInnerTexts()).toEqual(['Yes', 'No']);
  await button(form, 'Save the rule').tap();
  await button(phone, 'Send it').tap();
  await expect.poll(acts).toEqual([{ command: 'npm test', choice: 1 }]);
  expect((await world.api('GET', '/audit')).body[0].device).toMatch(/suggested by automation/);

  await goTo(phone, '#/settings');
  await button(phone, 'Add a rule').tap();
  const fields = {
    'Agent or program': 'claude',
    Folder: '~',
    Question: 'Do you want to proceed?',
    Command: 'make',
    Answer: 'Yes',
  };
  for (const [label, value] of Object.entries(fields)) await form.getByLabel(label).fill(value);
  await form.getByLabel('Give it after').check();
  await form.getByLabel('Countdown, in').fill('90');
  await button(form, 'Save the rule').tap();
  await button(phone, 'Remove the rule: npm test').tap();
  await button(form, 'Remove').tap();
  await expect
    .poll(async () => (await world.api('GET', '/automation')).body.rules)
    .toMatchObject([{ subject: 'make' }]);

  show({ command: 'make' });
  await goTo(phone, '#/');
  await see(phone, /A rule answers Yes in \d+ s/);
  expect(await violations(phone)).toEqual([]);
  await button(phone, 'Stop countdown').tap();
  await see(phone, 'cancelled the countdown');
  expect(acts()).toHaveLength(1);
});

test('Settings saves a threshold, and shows the adapters and their faults', async ({ world, visit }) => {
  const mine = '# Mine\nadapters:\n  gemini: off\n';
  world.write('state/adapters.yaml', mine);
  await world.start();
  const phone = await visit();
  const detection = phone.locator('bk-detection-settings');
  await goTo(phone, '#/settings');
  await see(detection, 'gemini off');
  await detection.getByLabel('End of a turn').fill('5');
  await button(phone, 'Save thresholds').tap();
  await see(detection, 'quiet_ms: expected a whole number from 200');
  await detection.getByLabel('End of a turn').fill('800');
  await button(phone, 'Save thresholds').tap();
  await expect.poll(() => world.read('state/adapters.yaml')).toBe(`${mine}thresholds:\n  quiet_ms: 800\n`);
  world.write('state/adapters.yaml', 'adapters: [oops');
  await see(detection, 'line 1: not valid YAML');
});

test("a rule for a script's yes or no is written by hand", async ({ world, visit }) => {
  await world.start({ tmux: false });
  const phone = await visit();
  const form = phone.getByRole('dialog');
  await goTo(phone, '#/settings');
  await phone.getByLabel('Use rules').tap();
  await button(phone, 'Add a rule').tap();
  const fields = { 'Agent or program': 'script', Folder: world.dir, Question: 'Deploy?' };
  for (const [label, value] of Object.entries(fields)) await form.getByLabel(label).fill(value);
  await form.getByLabel('It asks').selectOption('gateway');
  await form.getByLabel('It takes').selectOption('Yes or no');
  await form.locator('select[name=answer]').selectOption('Cancel');
  await form.getByLabel('Give it after').check();
  await form.getByLabel('Countdown, in').fill('3');
  await button(form, 'Save the rule').tap();
  expect((await world.beckon(['ask', 'Deploy?', '--confirm'], { cwd: world.dir })).stdout).toBe('no');
});
