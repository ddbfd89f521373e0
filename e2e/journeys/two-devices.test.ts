import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { button, card, DESKTOP, see, workerlessTest as test } from '../support/browser.ts';

test("the slower device's answer does not approve the next command", async ({ world, visit }) => {
  await world.start();
  const agent = await openAgent(world, { command: 'npm test', next: { command: 'rm -rf ~' } });
  const [phone, desktop] = await Promise.all([visit(), visit({ device: DESKTOP })]);
  await phone.route('**/input', async (route) => {
    await button(card(desktop, 'npm test'), 'Yes').click();
    await card(desktop, 'rm -rf ~').waitFor();
    await route.continue();
  });
  await button(card(phone, 'npm test'), 'Yes').tap();

  const notice = phone.getByRole('article', { name: /^Not sent/ });
  await see(notice, 'npm test');
  await see(notice, 'rm -rf ~');
  await card(phone, 'rm -rf ~').waitFor();
  expect(agent.acts()).toEqual([{ command: 'npm test', choice: 1 }]);
});
