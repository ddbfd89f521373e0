import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { startPushService } from '../support/push-service.ts';
import { test } from '../support/test.ts';
import { sh, until } from '../support/world.ts';

const asks = (prompt) => sh.ask('TYPE: confirm', `PROMPT: ${prompt}`) + sh.take + sh.drain;

async function setUp(world) {
  const service = await startPushService();
  world.write(
    'state/config.yaml',
    `notify: { hold_seconds: 0, desk_seconds: 600, push_origins: ["${service.origin}"] }`,
  );
  await world.start();
  async function subscribe(request) {
    const { headers, device } = await world.pair(request);
    const api = (method, path, body) => world.api(method, path, body, headers);
    const mailbox = service.mailbox();
    expect((await api('POST', '/push/subscription', mailbox.subscription)).body.subscribed).toBe(true);
    return { api, mailbox, device };
  }
  return { service, subscribe };
}

test('a question is pushed once: through a failure, a crash and a spell at the desk', async ({ world }) => {
  const { service, subscribe } = await setUp(world);
  const phone = await subscribe({ name: 'Phone' });
  const wall = await subscribe({ scope: 'read' });
  expect(world.read('state/push-keys.json')).toBe('');

  phone.mailbox.refusals.push({ status: 503 });
  const first = await world.open(asks('Deploy?'), { session: 'work' });
  const { prompt_id } = await first.waiting();
  const toReader = await wall.mailbox.next();
  expect(toReader).not.toHaveProperty('answers');
  expect(toReader).not.toHaveProperty('desk');
  const pushed = await phone.mailbox.next();
  expect(pushed).toMatchObject({ kind: 'question', body: 'Deploy?', prompt_id, count: 1, desk: true });
  expect(pushed.answers.buttons.map(({ label }) => label)).toEqual(['Approve', 'Cancel']);
  expect(statSync(join(world.home, 'push-keys.json')).mode & 0o777).toBe(0o600);
  await world.api('DELETE', `/devices/${wall.device.id}`);

  const desk = await world.open(`TMUX= exec tmux -S '${world.socket}' attach -t hold`);
  await until('the client', async () => (await world.tmux('list-clients')) !== '');
  await world.stop('SIGKILL');
  const second = await world.open(asks('Migrate?'));
  await world.start();
  await second.waiting();
  // Nothing holds a test, so a question that was not held would come before it.
  await phone.api('POST', '/push/test');
  expect((await phone.mailbox.next()).kind).toBe('test');
  await world.tmux('kill-pane', '-t', desk.id);
  expect(await phone.mailbox.next()).toMatchObject({ body: 'Migrate?', count: 2 });

  await first.answer({ type: 'confirm', value: true, prompt_id });
  expect(await phone.mailbox.next()).toMatchObject({
    kind: 'settled',
    body: 'By owner',
    prompt_id,
    count: 1,
  });
  expect([phone.mailbox.messages.length, wall.mailbox.requests]).toEqual([4, 1]);
  expect([...service.signers]).toEqual([(await phone.api('GET', '/push/key')).body.key]);
});

test('a bad subscription is refused, and a failure is told in words', async ({ world }) => {
  const { service, subscribe } = await setUp(world);
  const { api, mailbox } = await subscribe({});
  const { subscription } = mailbox;
  for (const [change, cause] of [
    [{ endpoint: `${world.url}/demo` }, /^endpoint: /],
    [{ keys: { ...subscription.keys, p256dh: 'B'.repeat(87) } }, /^keys.p256dh: /],
    [{ keys: { ...subscription.keys, auth: 'abc' } }, /^keys.auth: /],
    [{ time_zone: 'Mars/Olympus' }, /^time_zone: /],
  ]) {
    const { status, body } = await api('POST', '/push/subscription', { ...subscription, ...change });
    expect([status, body.error.message]).toEqual([422, expect.stringMatching(cause)]);
  }

  const failure = async (refusal) => {
    mailbox.refusals.push(refusal);
    return (await api('POST', '/push/test')).body.last.failure;
  };
  const elsewhere = service.mailbox();
  expect(await failure({ status: 307, headers: { location: elsewhere.subscription.endpoint } })).toMatch(
    /307/,
  );
  expect(elsewhere.requests).toBe(0);
  expect(await failure({ status: 410 })).toMatch(/subscription has ended/);
  expect((await api('POST', '/push/subscription', subscription)).body.subscribed).toBe(false);
  expect((await api('POST', '/push/subscription', elsewhere.subscription)).body.subscribed).toBe(true);
});

test("an agent's finished turn is pushed with its last words, and a state that flaps is not", async ({
  world,
}) => {
  const { subscribe } = await setUp(world);
  const { pane, show } = await openAgent(world, { said: 'Ready.' });
  await pane.when('its words', ({ status, summary }) => status === 'idle' && summary === 'Ready.');
  const { api, mailbox } = await subscribe({});
  const work = async (scene) => {
    show({ ...scene, working: true });
    await pane.when('work', ({ status }) => status === 'running');
    show(scene);
    await pane.when('the end of the turn', ({ detail }) => detail === 'complete');
  };
  await work({ said: 'Ready.' });
  await work({ said: 'The tests pass. Shall I commit?' });
  expect(await mailbox.next()).toMatchObject({ kind: 'turn', body: 'The tests pass. Shall I commit?' });
  await work({ said: 'The tests pass. Shall I commit?' });
  await api('POST', '/push/test');
  expect((await mailbox.next()).kind).toBe('test');
});
