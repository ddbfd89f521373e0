import { once } from 'node:events';
import { describe, expect } from 'vitest';
import { WebSocket } from 'ws';
import { consult } from '../support/doctor.ts';
import { Workbench } from '../support/tasks.ts';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';
import { BOTH, linked, reaches, SERVICES, standIn } from './services.ts';

const asks = (what) => sh.ask('TYPE: confirm', `MESSAGE: ${what}`) + sh.take + sh.drain;
const doctor = async (world) => (await consult(world)).of('chats');

describe.for(BOTH)('%s', (service) => {
  const { name, tokens } = SERVICES[service];

  test('an outage shows, and afterwards the question and the outcome both arrive', async ({ world }) => {
    const chat = await linked(world, service);
    expect(await doctor(world)).toMatch(new RegExp(`^ok: ${name}`));
    const early = await world.open(asks('Early?'));
    const card = await chat.next('Early?');
    await world.api('POST', `/chats/${service}/test`);
    chat.isDown = true;
    chat.cut();
    await reaches(world, service, 'outage');
    await early.answer({ type: 'confirm', value: true });
    await (await world.open(asks('Late?'))).waiting();
    expect(await doctor(world)).toContain(`fail: ${name} is out of reach`);

    chat.isDown = false;
    await chat.next('Late?');
    await expect.poll(() => card.text).toContain('Answered by');
    await reaches(world, service, 'connected');
    expect(world.relayLog).not.toContain(tokens.token);
    expect(world.relayLog).not.toContain('DeprecationWarning');
  });

  test('a 429 shows, and is waited out', async ({ world }) => {
    const chat = await linked(world, service);
    chat.pace.floodSeconds = 3;
    await world.open(asks('Deploy?'));
    expect((await reaches(world, service, 'rate_limit')).faults[0].message).toContain('429');
    chat.pace.floodSeconds = 0;
    await chat.next('Deploy?');
    await reaches(world, service, 'connected');
  });

  test('a bad token shows and stops nothing, and is in no log or answer', async ({ world }) => {
    const { chat, settings } = await standIn(service);
    chat.token = 'another';
    world.write('state/config.yaml', JSON.stringify(settings));
    await world.start();
    const status = await reaches(world, service, 'token');
    const verdict = await doctor(world);
    expect(verdict).toContain(`fail: ${name} does not accept the`);
    expect((await world.api('GET', '/health')).status).toBe(200);
    expect(world.relayLog).toContain('does not accept');
    expect([JSON.stringify(status), verdict, world.relayLog].join()).not.toContain(tokens.token);
  });

  test("a token that is also in the relay's environment reaches no child", async ({ world }) => {
    const { settings } = await standIn(service);
    const bench = new Workbench(world, { web: { agent: 'batch', test: 'env > ~/got' } }, settings);
    await world.start({ env: { MY_BOT: tokens.token, MY_OTHER: 'passed on' } });
    await bench.create('Add a file\nrun: touch new.txt');
    await expect.poll(() => world.read('got')).toContain('MY_OTHER=passed on');
    expect(world.read('got')).not.toContain(tokens.token);
  });

  test('a chat that the bot may not write to shows', async ({ world }) => {
    const chat = await linked(world, service);
    chat.isBlocked = true;
    const { status, body } = await world.api('POST', `/chats/${service}/test`);
    expect([status, body.error.message]).toEqual([409, expect.stringContaining('cannot write to the chat')]);
    await reaches(world, service, 'chat');
  });
});

test('a second poller shows, and the relay goes on answering', async ({ world }) => {
  const chat = await linked(world, 'telegram');
  await expect.poll(() => chat.calls.filter((call) => call === 'getUpdates').length).toBe(2);
  await fetch(`${chat.url}/bot${chat.token}/getUpdates`);
  await reaches(world, 'telegram', 'conflict');
  await world.open(asks('Deploy?'));
  await chat.press(await chat.next('Deploy?'), 'Approve');
  expect(world.read('got')).toBe('yes\n');
  expect(await doctor(world)).toContain('fail: Telegram: A second program polls');
});

test('a bot with a webhook is left to it', async ({ world }) => {
  const { chat, settings } = await standIn('telegram');
  chat.hasWebhook = true;
  world.write('state/config.yaml', JSON.stringify(settings));
  await world.start();
  expect((await reaches(world, 'telegram', 'conflict')).faults[0].message).toContain('webhook');
  expect(chat.hasWebhook).toBe(true);
});

test('an update that Telegram repeats after a crash in mid-reply is told of, and not typed again', async ({
  world,
}) => {
  const chat = await linked(world, 'telegram');
  // It shows no effect, so the relay is still waiting for one when it dies.
  await world.open(`stty -echo\n${sh.ask('TYPE: confirm', 'MESSAGE: Deploy?')}${sh.drain}`);
  const card = await chat.next('Deploy?');
  chat.say('yes', { replyTo: card });
  await expect.poll(() => world.read('got')).toBe('yes\n');
  await world.stop('SIGKILL');
  expect(chat.isDrained).toBe(false);
  await world.start();
  expect((await chat.next('The relay stopped while it handled this')).text).toMatch(
    /was typed|have been typed/,
  );
  await expect.poll(() => chat.isDrained).toBe(true);
  await expect.poll(() => card.text).toContain('Sent by Telegram (Ada): yes');
  expect(world.read('got')).toBe('yes\n');
});

test("Slack's refresh loses nothing, and a token revoked meanwhile does not end the relay", async ({
  world,
}) => {
  const chat = await linked(world, 'slack');
  chat.disconnect('refresh_requested');
  chat.say('status');
  await chat.next('Nothing waits');
  await expect.poll(() => chat.calls.filter((call) => call === 'apps.connections.open').length).toBe(2);
  await expect.poll(() => chat.sockets.size).toBe(1);
  chat.appToken = 'another';
  chat.disconnect('warning');
  expect((await reaches(world, 'slack', 'token')).faults[0].message).toContain('app-level token');
});

test('a second relay on one Slack app shows', async ({ world }) => {
  const { chat, settings } = await standIn('slack');
  const rival = new WebSocket(chat.url.replace('http', 'ws')).on('error', () => {});
  await once(rival, 'open');
  world.write('state/config.yaml', JSON.stringify(settings));
  await world.start();
  await reaches(world, 'slack', 'conflict');
  expect(await doctor(world)).toContain('has 2 connections');
});
