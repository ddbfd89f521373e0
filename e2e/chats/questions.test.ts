import { describe, expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { makeRule } from '../support/automation.ts';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';
import { BOTH, labels, linked, SERVICES } from './services.ts';

const confirm = (what) => sh.ask('TYPE: confirm', `MESSAGE: ${what}`);
const askText = (what) => sh.ask('TYPE: text', `PROMPT: ${what}`);

describe.for(BOTH)('%s', (service) => {
  const { name, stranger, strangersChat, group } = SERVICES[service];

  test('a button answers its own question once, and an old one is refused', async ({ world }) => {
    const chat = await linked(world, service, { public_url: 'https://nuc.example.net/beckon/' });
    await world.open(confirm('Run the tests?') + sh.take + confirm('Drop the database?') + sh.drain);
    const first = await chat.next('Run the tests?');
    const asSent = structuredClone(first);
    expect(labels(first)).toEqual(['Approve', 'Cancel']);
    expect(first.text).toContain('https://nuc.example.net/beckon/#/panes/');

    const press = chat.push(first, 'Approve');
    const second = await chat.next('Drop the database?');
    await expect.poll(() => first.text).toContain(`Answered by ${name} (Ada): yes`);
    expect(first.buttons).toEqual([]);

    chat.deliver(press);
    chat.push(asSent, 'Approve');
    await expect.poll(() => chat.whispers).toEqual([expect.stringContaining('already answered')]);
    chat.say('yes', { replyTo: first });
    await chat.next('Not sent. This question was already answered');
    expect([world.read('got'), labels(second)]).toEqual(['yes\n', ['Approve', 'Cancel']]);
    const audit = (await world.api('GET', '/audit')).body;
    expect(audit.map(({ state }) => state)).toEqual(['refused', 'refused', 'confirmed']);
  });

  test('markup arrives as text, both ways, and a repeated reply types nothing', async ({ world }) => {
    const chat = await linked(world, service);
    const markup = '<b>*x*</b> _[a](b) <!channel> &amp; `y` 😀?';
    await world.open(askText(markup) + sh.take + askText('Again?') + sh.drain, { session: 'web' });
    const words = 'a < b && c > d, &lt; https://example.com/?a=1&b=2';
    const reply = chat.say(words, { replyTo: await chat.next(markup) });
    await chat.next('Again?');
    chat.deliver(reply);
    // The chat has just shown another question of this pane, so a name does not say which one is meant.
    chat.say('web: late');
    await chat.next('is asking a question');
    expect(world.read('got')).toBe(`${words}\n`);
  });

  test('the message shows an answer from elsewhere, also one from while the relay was down', async ({
    world,
  }) => {
    const chat = await linked(world, service);
    const pane = await world.open(`${confirm('One?') + sh.take + confirm('Two?') + sh.take}sleep 99`);
    const [one, { headers }] = await Promise.all([chat.next('One?'), world.pair({ name: 'Phone' })]);
    await world.api('POST', '/presence', { page: 'p', active: true }, headers);
    await world.api('POST', `${pane.path}/input`, { type: 'confirm', value: false }, headers);
    await expect.poll(() => one.text).toContain('Answered by Phone: no');
    await world.api('POST', '/presence', { page: 'p', active: false }, headers);

    const two = await chat.next('Two?');
    await world.stop();
    await world.tmux('send-keys', '-t', pane.id, 'yes', 'Enter');
    await expect.poll(() => world.read('got')).toBe('no\nyes\n');
    await world.start();
    await expect.poll(() => two.text).toContain('No longer waiting');
    expect([two.buttons, chat.messages.length]).toEqual([[], 2]);
  });

  test('a button outlives a crash, and its repeat after the next one types nothing', async ({ world }) => {
    const chat = await linked(world, service);
    await world.open(confirm('Go?') + sh.take + confirm('Go?') + sh.drain);
    const card = await chat.next('Go?');
    // Once this is answered, the question's message is stored too.
    chat.say('help');
    await chat.next('To answer a question');
    await world.stop('SIGKILL');
    await world.start();
    const press = chat.push(card, 'Approve');
    await expect.poll(() => world.read('got')).toBe('yes\n');
    await world.stop('SIGKILL');
    await world.start();
    chat.deliver(press);
    chat.say(SERVICES[service].status);
    await chat.next('Waiting (1)');
    expect(world.read('got')).toBe('yes\n');
    await expect.poll(() => card.text).toContain(`by ${name} (Ada): yes`);
  });

  test('nothing lasting or hidden is approved from a chat', async ({ world }) => {
    const chat = await linked(world, service);
    const { show, acts } = await openAgent(world, { command: 'rm -rf build', hidden: 12 });
    const cut = await chat.next('Part of this is hidden');
    expect(labels(cut)).toEqual([expect.stringContaining('No')]);
    chat.say('1', { replyTo: cut });
    await chat.next('does not show all');

    show({ command: 'npm test', offersAlways: true });
    const card = await chat.next('npm test');
    expect(labels(card)).toEqual(['1. Yes', expect.stringMatching(/^3\. No/)]);
    chat.say('2', { replyTo: card });
    await chat.next('grants more than this one request');
    expect(acts()).toEqual([]);
    chat.push(card, '1. Yes');
    await expect.poll(() => card.text).toContain('(Ada): Yes');
    expect(acts()).toHaveLength(1);
  });

  test('a question too long for a message arrives cut, and can only be refused', async ({ world }) => {
    const chat = await linked(world, service);
    const prompt = { id: 'q', kind: 'yn', text: `Run this? ${'echo "<😀>" && '.repeat(250)}rm -rf ~` };
    const report = await world.api('POST', '/v1/events', {
      source: 'script',
      sessionId: 's',
      state: 'PENDING',
      prompt,
    });
    expect(report.status).toBeLessThan(300);
    const card = await chat.next('Run this? echo "<😀>" &&');
    expect([labels(card), card.text.includes('rm -rf')]).toEqual([['Cancel'], false]);
    chat.say('yes', { replyTo: card });
    await chat.next('does not show all');
  });

  test('a secret is not asked for, and no way of sending one types it', async ({ world }) => {
    const chat = await linked(world, service);
    const pane = await world.open('read -rsp "Password: " word; echo "$word" >> got', { session: 'vault' });
    const card = await chat.next('It asks for a secret');
    expect([card.buttons, card.text.includes('Password')]).toEqual([[], false]);
    chat.say('hunter2', { replyTo: card });
    chat.say('vault: hunter2');
    chat.say('hunter2');
    for (const _ of [1, 2, 3]) await chat.next('never typed from a chat');
    expect((await world.api('GET', '/audit')).body).toEqual([]);

    await pane.answer({ type: 'text', value: 'hunter3' });
    await expect.poll(() => card.text).toContain(' by ');
    expect([world.read('got'), JSON.stringify(chat.messages).includes('hunter')]).toEqual([
      'hunter3\n',
      false,
    ]);
  });

  test('in a group only its listed users are obeyed, and no other chat is', async ({ world }) => {
    const chat = await linked(world, service, {}, group);
    await world.open(confirm('Deploy?') + sh.take + sh.drain, { session: 'web' });
    const card = await chat.next('Deploy?');
    chat.say('yes', { from: stranger, chat: group.chat_id, replyTo: card });
    chat.say('web: yes', { from: stranger, chat: strangersChat });
    chat.say('web: yes');
    chat.say('Lunch, anyone?', { chat: group.chat_id });
    chat.push(card, 'Approve', { from: stranger });
    await expect
      .poll(() => chat.whispers)
      .toEqual([expect.stringContaining('does not take answers from you')]);
    chat.push(card, 'Cancel');
    await expect.poll(() => card.text).toContain('(Ada): no');
    expect([world.read('got'), chat.messages.length]).toEqual(['no\n', 1]);
  });
});

test("a button that is pressed before the bot has learnt its message's id still answers", async ({
  world,
}) => {
  const chat = await linked(world, 'slack');
  let respond: () => void;
  chat.beforeResponse = new Promise((resolve) => {
    respond = resolve;
  });
  await world.open(confirm('Run the tests?') + sh.take + sh.drain);
  const card = await chat.next('Run the tests?');
  chat.push(card, 'Approve');
  await expect.poll(() => chat.isDrained).toBe(true);
  // By the answer to a later request, the relay has taken up the press.
  await world.api('GET', '/audit');
  respond();
  await expect.poll(() => [world.read('got'), ...chat.whispers].join('')).not.toBe('');
  expect([world.read('got'), chat.whispers]).toEqual(['yes\n', []]);
});

test('a refusal is a sentence, without the name of a field of the API', async ({ world }) => {
  const chat = await linked(world, 'telegram');
  await world.open(askText('Branch?') + sh.take + sh.drain);
  chat.say('a\nb', { replyTo: await chat.next('Branch?') });
  await chat.next('Not sent. This prompt reads one line');
});

test("a rule's answer is announced once, without a sound", async ({ world }) => {
  const chat = await linked(world, 'telegram');
  const pane = await world.open(
    sh.ask('TYPE: choice', 'PROMPT: Where?', 'OPTIONS:', '1) Here', '2) There') + sh.take + sh.drain,
  );
  const card = await chat.next('Where?');
  await makeRule(world, pane, { answer: 'There', mode: 'answer', countdown_s: 3 });
  expect(await chat.next('Answered by a rule')).toMatchObject({
    text: expect.stringContaining('Where?\nAnswer: There'),
    isSilent: true,
  });
  await expect.poll(() => card.text).toContain('Answered by automation: There');
  chat.say('/help');
  await chat.next('To answer a question');
  expect(chat.messages).toHaveLength(3);
});

test('a question in both chats is answered in one, and the other shows that', async ({ world }) => {
  const slack = await SERVICES.slack.start();
  const telegram = await linked(world, 'telegram', {
    slack: { ...SERVICES.slack.tokens, chat_id: 'D0ADA', api_root: slack.url },
  });
  await world.open(askText('Branch?') + sh.take + sh.drain, { session: 'web' });
  const [here, there] = await Promise.all([telegram.next('Branch?'), slack.next('Branch?')]);
  await world.api('POST', '/chats/slack/test');
  slack.say('Web: fix/login');
  await expect
    .poll(() => [here.text, there.text])
    .toEqual(Array(2).fill(expect.stringContaining('by Slack (Ada): fix/login')));
  expect(world.read('got')).toBe('fix/login\n');
});

test('a read-only relay shows no buttons, and types no reply', async ({ world }) => {
  const chat = await linked(world, 'telegram', { read_only: true });
  await world.open(confirm('Deploy?') + sh.drain);
  const card = await chat.next('read-only');
  chat.say('yes', { replyTo: card });
  chat.say('/new do something');
  await chat.next('may only read');
  await chat.next('read-only mode');
  expect([card.buttons, world.read('got')]).toEqual([[], '']);
});
