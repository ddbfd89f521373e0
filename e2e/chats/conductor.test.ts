import { expect } from 'vitest';
import { ScriptedConductor } from '../support/conductor.ts';
import { startPushService } from '../support/push-service.ts';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';
import { BOTH, standIn } from './services.ts';

test.for(BOTH)(
  '%s: the conductor is written to once, and its reply comes back',
  async (service, { world }) => {
    const { chat, settings } = await standIn(service);
    const conductor = await new ScriptedConductor(world, {}, { web: {}, api: {} }, settings).begin();
    const message = chat.say('Conductor: how is it going?\nsay: All is well.');
    const reply = await chat.next('Conductor: All is well.');
    chat.deliver(message);
    chat.say('And now?\nsay: Still well.', { replyTo: reply });
    await chat.next('Conductor: Still well.');
    chat.say('/new tidy up\nsay: I will see to it.');
    await chat.next('Conductor: I will see to it.');

    await (await world.open('read -rsp "Password: " word')).waiting();
    chat.say('hunter2');
    await chat.next('A pane waits for a secret');
    expect(conductor.prompts().filter((prompt) => prompt.includes('how is it going?'))).toHaveLength(1);
    expect(conductor.prompts().join()).not.toContain('hunter2');
  },
);

test('its answer is told to the chat once, and its need to the chat and to a phone', async ({ world }) => {
  const [{ chat, settings }, push] = await Promise.all([standIn('telegram'), startPushService()]);
  const notify = { hold_seconds: 3600, push_origins: [push.origin] };
  const conductor = await new ScriptedConductor(world, { may: { web: ['answer'] } }, undefined, {
    ...settings,
    notify,
  }).begin();
  const mailbox = push.mailbox();
  await world.api('POST', '/push/subscription', mailbox.subscription, (await world.pair()).headers);
  const pane = await world.open(
    `cd web\n${sh.ask('TYPE: confirm', 'MESSAGE: Run the tests?')}read -r; echo done; sleep 99`,
  );
  await pane.waiting();
  expect(await conductor.answer(pane.id, true)).not.toHaveProperty('error');
  await conductor.ask('Anything?\nsay: NEED: Choose a database.');

  await chat.next('The conductor needs you\nChoose a database.');
  expect(await chat.next('Run the tests?')).toMatchObject({ isSilent: true });
  expect(await mailbox.next()).toMatchObject({
    kind: 'need',
    body: expect.stringContaining('Choose a database.'),
  });
  expect([chat.messages.length, mailbox.messages.length]).toEqual([2, 1]);
});

test('a reply to a need tells the conductor which one, and whether its question still stands', async ({
  world,
}) => {
  const { chat, settings } = await standIn('telegram');
  const config = { ...settings, notify: { hold_seconds: 3600 } };
  const conductor = await new ScriptedConductor(world, {}, undefined, config).begin();
  const ask = (message) => sh.ask('TYPE: confirm', `MESSAGE: ${message}`) + sh.take;
  const pane = await world.open(ask('Run the tests?') + ask('Drop the database?'));
  const { uid, prompt_id } = await pane.waiting();
  await conductor.use('escalate', { text: 'May it run @tests?', pane: uid });
  await conductor.use('escalate', { text: 'Which colour?' });
  const need = await chat.next('May it run');
  chat.say('yes', { replyTo: need });
  await chat.next('Conductor: All is well.');
  await pane.answer({ type: 'confirm', value: true });
  await pane.waiting((now) => now.prompt_id !== prompt_id);
  chat.say('yes', { replyTo: need });
  await chat.next('Conductor: All is well.');

  const context = `This replies to your alert "May it run ＠tests?". It was about Pane ${uid}.`;
  expect(conductor.prompts()).toEqual([
    `[message 3] ${context} From the user:\nyes`,
    `[message 4] ${context} That question or diff is gone, so apply this to no other. From the user:\nyes`,
  ]);
});

test('what was meant for a pane does not go to the conductor, and what it drops is said', async ({
  world,
}) => {
  const { chat, settings } = await standIn('telegram');
  const config = { ...settings, notify: { hold_seconds: 3600 } };
  const conductor = await new ScriptedConductor(world, {}, { web: {}, api: {} }, config).begin();
  await (await world.open(`${sh.ask('TYPE: confirm', 'MESSAGE: Deploy?')}read -r`)).waiting();
  for (const [text, response] of [
    ['deplyo: yes', 'is called "deplyo"'],
    ['beckon-conductor: hi', 'is called "beckon-conductor"'],
    ['yes', 'press its button'],
    ['/conductor', 'Say what to tell it'],
  ]) {
    chat.say(text);
    await chat.next(response);
  }
  expect(await conductor.log()).toEqual([]);

  world.write('hold', '');
  chat.say('/new tidy up');
  await conductor.entry('it to be typed', ({ state }) => state === 'done');
  await conductor.use('route_message', { message: 1, project: 'api', why: 'It fits.' });
  await chat.next('No task was made');
  chat.say('And then?');
  await conductor.entry('the next to be queued', ({ state }) => state === 'queued');
  await (await world.open('read -rsp "Password: " word')).waiting();
  chat.say('/new hunter2');
  await chat.next('A pane waits for a secret');
  await conductor.post('stop');
  await chat.next('stopped before it replied');
  await chat.next('stopped before it was given this');
});
