import { describe, expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { Workbench } from '../support/tasks.ts';
import { test } from '../support/test.ts';
import { BOTH, linked, reaches, SERVICES, standIn } from './services.ts';

describe.for(BOTH)('%s', (service) => {
  const { name, status } = SERVICES[service];

  test('a name reaches its agent, never a dialog or a shell, and an error is told', async ({ world }) => {
    const chat = await linked(world, service);
    const { pane, show, acts } = await openAgent(world);
    await world.api('PATCH', pane.path, { name: 'Docs' });
    await (await world.open('exec bash --norc', { session: 'shell' })).listed();

    const message = chat.say('docs: add a page');
    await chat.next('to Docs.');
    chat.deliver(message);
    chat.say('shell: touch got');
    await chat.next("Not sent. This pane shows no agent's composer.");
    chat.say('docs: !rm -rf .');
    await chat.next('would run in a shell');
    chat.say('dogs: hello');
    await chat.next('No pane, task or project is called "dogs"');

    show({ error: 'API Error: 500 overloaded' });
    expect((await chat.next('Error: Docs')).text).toContain('overloaded');
    await world.api('PATCH', pane.path, { muted: true });
    show({ command: 'rm -rf build' });
    await pane.waiting();
    chat.say('docs: yes');
    await chat.next('Docs is asking a question');
    expect((await chat.next('rm -rf build')).buttons).not.toEqual([]);
    expect(acts()).toEqual([expect.objectContaining({ message: 'add a page' })]);
  });

  test('a task is made once, its review is told, and the message shows the decision', async ({ world }) => {
    const { chat, settings } = await standIn(service);
    const bench = new Workbench(world, { web: { agent: 'batch' }, api: {} }, settings);
    await world.start();
    chat.say('/new tidy up');
    await chat.next('Which project?');
    const order = chat.say('/new web: Count\nrun: echo one > one.txt');
    await chat.next('Made t-001 in web');
    chat.deliver(order);

    const first = await chat.next('Review ready: web');
    expect([first.text, first.buttons]).toEqual([expect.stringContaining('1 file, +1'), []]);
    chat.say('LGTM', { replyTo: first });
    await chat.next('A task is approved in Beckon');
    chat.say('Go on\nrun: echo two > two.txt', { replyTo: first });
    await chat.next('t-001 was sent back');
    await expect.poll(() => first.text).toContain(`Sent back by ${name} (Ada).`);

    const second = await chat.next('Review ready: web');
    await world.api('PATCH', '/tasks/t-001', { action: 'approve' });
    await expect.poll(() => second.text).toMatch(/Approved by .*\. Merged\./);

    chat.say('api: true');
    await chat.next('Made t-002 in api');
    await expect
      .poll(async () => (await world.api('GET', '/tasks/t-002/status')).body.agentStatus)
      .toMatch(/idle|complete/);
    chat.say('t-2: echo hello');
    await expect.poll(() => JSON.stringify(bench.heard())).toContain('echo hello');
    chat.say(status);
    await chat.next('Tasks (1)\n• t-002');
    expect((await world.api('GET', '/tasks')).body.map(({ device }) => device)).toEqual(
      Array(2).fill(`${name} (Ada)`),
    );
  });
});

test('with answers_only, a chat starts nothing and writes to nobody', async ({ world }) => {
  const { chat, settings } = await standIn('telegram');
  new Workbench(world, { web: {} }, { ...settings, input: 'answers_only' });
  await world.start();
  await reaches(world, 'telegram', 'connected');
  const { pane, acts } = await openAgent(world);
  for (const text of [`${pane.id}: hello`, 'web: true', '/new web: true', 'conductor: hello']) {
    chat.say(text);
    await chat.next('nothing but answers');
  }
  expect([acts(), (await world.api('GET', '/tasks')).body]).toEqual([[], []]);
});

test('what is forwarded, or has lain at Telegram for an hour, is not passed on', async ({ world }) => {
  const chat = await linked(world, 'telegram');
  const { pane, acts } = await openAgent(world);
  chat.say(`${pane.id}: hello`, { forward_origin: { type: 'hidden_user' } });
  await chat.next('Only text that you wrote yourself');
  chat.say(`${pane.id}: hello`, { date: Math.floor(Date.now() / 1000) - 3600 });
  await chat.next('60 minutes late');
  chat.say('/status@beckon_test_bot');
  await chat.next(`Idle (1)`);
  expect(acts()).toEqual([]);
});

test('a review stands again after a question that changes no file, and then shows its decision', async ({
  world,
}) => {
  const { chat, settings } = await standIn('telegram');
  const bench = new Workbench(world, undefined, settings);
  await world.start();
  const task = await bench.create('run: echo one > one.txt');
  const review = await chat.next('Review ready: web');
  chat.say('Why?\nrun: until [ -e ~/go ]; do sleep 0.02; done', { replyTo: review });
  await expect.poll(() => review.text).toContain('Its agent is at work again.');
  world.write('go', '');
  await expect.poll(() => review.text).toContain('Approve it in Beckon');
  await task.approve();
  await expect.poll(() => review.text).toMatch(/Approved by .*\. Merged\./);
});
