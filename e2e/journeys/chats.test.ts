import { expect } from 'vitest';
import { violations } from '../support/accessibility.ts';
import { button, DESKTOP, goTo, see, stored, workerlessTest as test } from '../support/browser.ts';
import { startSlack } from '../support/slack.ts';
import { startTelegram } from '../support/telegram.ts';

test('Telegram is set up with a token and a code, shows its faults, and is disconnected', async ({
  world,
  visit,
}) => {
  const telegram = await startTelegram();
  world.write('state/config.yaml', `telegram: { api_root: "${telegram.url}" }`);
  await world.start();
  const phone = await visit();
  await goTo(phone, '#/settings');
  const panel = phone.getByRole('region', { name: 'Telegram' });
  await button(panel, 'Set up Telegram').tap();
  await panel.getByLabel('Bot token').fill('1:mistyped');
  await button(panel, 'Connect').tap();
  await see(panel, 'Telegram does not accept the token.');
  expect(await violations(phone)).toEqual([]);
  await panel.getByLabel('Bot token').fill(telegram.token);
  await button(panel, 'Connect').tap();

  const link = await panel.getByRole('link', { name: 'Open Telegram' }).getAttribute('href');
  telegram.say(`/start ${new URL(link).searchParams.get('start')}`);
  await see(panel, 'Connected to Ada, as @beckon_test_bot.');
  await button(panel, 'Send a test').tap();
  await telegram.next('A test from Beckon');
  await panel.getByText('What it is told').tap();
  await panel.getByLabel('Heartbeat summaries').check();
  await panel.getByLabel('Quiet hours').check();
  const preferences = async () => (await world.api('GET', '/chats')).body[0].preferences;
  await expect.poll(preferences).toMatchObject({ heartbeat: true, quiet: { from: '22:00' } });
  expect(await stored(phone)).not.toContain(telegram.token);
  await panel.getByText('What it is told').tap();

  telegram.token = '7000001:renewed';
  telegram.cut();
  await button(panel, 'Change the token').waitFor();
  expect(await violations(phone)).toEqual([]);
  await button(panel, 'Change the token').tap();
  await panel.getByLabel('Bot token').fill(telegram.token);
  await button(panel, 'Connect').tap();
  await see(panel, 'Connected to Ada');

  await button(panel, 'Disconnect').tap();
  await button(phone.getByRole('dialog'), 'Disconnect').tap();
  await button(panel, 'Set up Telegram').waitFor();
});

test('Slack is set up from its manifest, with two tokens and a code', async ({ world, visit }) => {
  const slack = await startSlack();
  world.write('state/config.yaml', `slack: { api_root: "${slack.url}" }`);
  await world.start();
  const desktop = await visit({ device: DESKTOP });
  await goTo(desktop, '#/settings');
  const panel = desktop.getByRole('region', { name: 'Slack' });
  await button(panel, 'Set up Slack').click();
  const link = new URL(await panel.getByRole('link', { name: /manifest/ }).getAttribute('href'));
  expect(JSON.parse(link.searchParams.get('manifest_json')).settings.socket_mode_enabled).toBe(true);
  await panel.getByLabel('Bot token').fill(slack.appToken);
  await panel.getByLabel('App-level token').fill(slack.token);
  await button(panel, 'Connect').click();
  await see(panel, 'which starts with xoxb-');
  await panel.getByLabel('Bot token').fill(slack.token);
  await panel.getByLabel('App-level token').fill(slack.appToken);
  await button(panel, 'Connect').click();
  slack.say(await panel.getByRole('status').innerText());
  await see(panel, 'Connected to Ada, as @beckon.');
});
