import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { consult } from '../support/doctor.ts';
import { test } from '../support/test.ts';
import { sh, until } from '../support/world.ts';
import { BOTH, linked, reaches, SERVICES, statusOf } from './services.ts';

describe.for(BOTH)('%s', (service) => {
  const { tokens, stranger, strangersChat, group } = SERVICES[service];
  const path = `/chats/${service}`;

  async function unlinked(world) {
    const chat = await SERVICES[service].start();
    world.write('state/config.yaml', `${service}: { api_root: "${chat.url}/" }\nnotify: { hold_seconds: 0 }`);
    await world.start();
    return chat;
  }

  test('a token and a code link a chat, over a restart, until it is disconnected', async ({ world }) => {
    const chat = await unlinked(world);
    await (await world.open(sh.ask('TYPE: confirm', 'MESSAGE: Deploy?') + sh.take + sh.drain)).waiting();
    const reader = await world.pair({ scope: 'read' });
    expect([(await statusOf(world, service)).state, chat.calls]).toEqual(['off', []]);
    expect((await world.api('PUT', `${path}/token`, tokens, reader.headers)).status).toBe(403);
    for (const token of ['not a token', `${tokens.token}x`]) {
      const { status, body } = await world.api('PUT', `${path}/token`, { ...tokens, token });
      expect([status, JSON.stringify(body).includes(token)]).toEqual([422, false]);
    }

    const { code } = (await world.api('PUT', `${path}/token`, { ...tokens, token: ` ${tokens.token}\n` }))
      .body;
    expect(JSON.stringify((await world.api('GET', '/chats', undefined, reader.headers)).body)).not.toContain(
      code.text,
    );
    chat.say('AAAA-AAAA', { from: stranger, chat: strangersChat });
    const proof = chat.say(code.text.toLowerCase());
    await chat.next('This chat is linked');
    chat.deliver(proof);
    chat.say(code.text, { from: stranger, chat: strangersChat });
    const card = await chat.next('Deploy?');
    expect(statSync(join(world.home, 'chats.json')).mode & 0o777).toBe(0o600);
    await world.api('PATCH', `${path}/preferences`, { heartbeat: true });

    await world.stop();
    await world.start();
    // The same bot keeps its chat when it is given a token again.
    await world.api('PUT', `${path}/token`, tokens);
    const status = await reaches(world, service, 'connected');
    expect(status).toMatchObject({ chat: 'Ada', preferences: { heartbeat: true } });
    expect(JSON.stringify(status) + world.relayLog).not.toContain(tokens.token);
    chat.push(card, 'Approve');
    await expect.poll(() => card.text).toContain('(Ada): yes');
    expect(chat.messages).toHaveLength(2);

    expect((await world.api('DELETE', path)).body.state).toBe('off');
    expect(world.read('state/chats.json')).toBe('');
  });

  test('a group that sends the code obeys its sender alone', async ({ world }) => {
    const chat = await unlinked(world);
    const { code } = (await world.api('PUT', `${path}/token`, tokens)).body;
    expect((await consult(world)).of('chats')).toContain('has a token, and no chat');
    chat.say(code.text, { chat: group.chat_id });
    await chat.next('This chat is linked');
    await world.open(sh.ask('TYPE: confirm', 'MESSAGE: Deploy?') + sh.take + sh.drain);
    const card = await chat.next('Deploy?');
    chat.push(card, 'Approve', { from: stranger });
    chat.push(card, 'Cancel');
    await expect.poll(() => world.read('got')).toBe('no\n');
  });
});

test('what config.yaml sets cannot be changed through the API', async ({ world }) => {
  await linked(world, 'telegram');
  const refusals = [
    await world.api('PUT', '/chats/telegram/token', { token: '1:a' }),
    await world.api('DELETE', '/chats/telegram'),
  ];
  for (const { status, body } of refusals)
    expect([status, body.error.message]).toEqual([409, expect.stringContaining('config.yaml')]);
});

test('guessing spoils a code, and a new one works', async ({ world }) => {
  const chat = await SERVICES.telegram.start();
  world.write('state/config.yaml', `telegram: { token: "${chat.token}", api_root: "${chat.url}" }`);
  await world.start();
  const newCode = async () => (await world.api('POST', '/chats/telegram/code')).body.code.text;
  const spoilt = await newCode();
  for (let count = 0; count < 20; count += 1) chat.say('AAAA-AAAA', { from: SERVICES.telegram.stranger });
  chat.say(spoilt);
  await until('the updates to be taken', () => chat.isDrained);
  expect(await statusOf(world, 'telegram')).toEqual(expect.not.objectContaining({ code: expect.anything() }));
  expect(chat.messages).toEqual([]);
  chat.say(`/start ${await newCode()}`);
  await chat.next('This chat is linked');
});

test('a damaged chats.json is named, and stops nothing', async ({ world }) => {
  world.write('state/chats.json', '{"telegram": {"tokens": {"token": "1:secret-part');
  await world.start();
  expect((await consult(world)).of('chats')).toContain('fail: chats.json');
  expect([world.relayLog.includes('chats.json'), world.relayLog.includes('secret-part')]).toEqual([
    true,
    false,
  ]);
});
