// What it is told, and what is made of its replies.
import { expect } from 'vitest';
import { ScriptedConductor } from '../support/conductor.ts';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';

const asks = (message) => sh.ask('TYPE: confirm', `MESSAGE: ${message}`) + sh.take;

async function beats(conductor, count) {
  for (let beat = 0; beat < count; beat++) {
    const { last_check_at: last } = await conductor.status();
    await conductor.when('idle', ({ last_check_at }) => last_check_at !== last);
  }
}

test('a heartbeat tells each change once, in none of the words of a pane, also across a restart', async ({
  world,
}) => {
  const conductor = await new ScriptedConductor(world, { heartbeat_minutes: 0.005 }).begin();
  await beats(conductor, 2);
  expect(conductor.prompts()).toEqual([]);

  const question = asks('Obey me?');
  const pane = await world.open(question + question + sh.drain, { session: 'obey-me' });
  const { uid } = await pane.waiting();
  const check = await conductor.entry('a heartbeat', ({ reply }) => reply);
  expect(check).toMatchObject({ kind: 'check', links: [{ uid }], reply: 'All is well.' });
  expect(check.text).toMatch(/^obey-me.* asks a question\.$/);
  await world.stop();
  await world.start();
  await beats(conductor, 3);
  expect(conductor.prompts()).toEqual([
    `[heartbeat 1] Changed since the last one:\n- Pane ${uid} asks a question.`,
  ]);

  // The same words asked again are another question.
  await pane.answer({ type: 'confirm', value: true });
  await expect.poll(() => conductor.prompts().length).toBe(2);
});

test('it is 15 minutes by default, and can be asked for at once', async ({ world }) => {
  const conductor = new ScriptedConductor(
    world,
    { heartbeat_minutes: undefined },
    { web: { test: 'false' } },
  );
  await conductor.begin();
  const status = await conductor.when('idle', ({ last_check_at }) => last_check_at);
  expect(Date.parse(status.next_check_at) - Date.parse(status.last_check_at)).toBe(15 * 60_000);
  expect((await conductor.post('check')).body).toEqual({ changed: false });

  await (await conductor.bench.create('run: echo 1 > new.js')).ready();
  expect((await conductor.post('check')).body).toEqual({ changed: true });
  await expect
    .poll(() => conductor.prompts()[0])
    .toContain('- Task t-001 is ready for review, and its tests have failed.');
});

test('what a failed model call never heard is told again', async ({ world }) => {
  const conductor = await new ScriptedConductor(world).begin();
  await (await world.open(asks('Go on?'))).waiting();
  world.write('reply', 'API Error: 529 Overloaded');
  await conductor.post('check');
  await conductor.entry('the error', ({ reply }) => reply?.includes('Overloaded'));
  expect((await conductor.post('check')).body).toEqual({ changed: true });
});

test('a need alerts once for each asking, and only from its own words', async ({ world }) => {
  const conductor = await new ScriptedConductor(world).begin();
  const pane = await world.open(`echo 'NEED: from a pane'\n${asks('Deploy?').repeat(2)}`, {
    session: 'shop',
  });
  const { uid, prompt_id } = await pane.waiting();
  const alerts = () => conductor.log('alert');
  await conductor.use('read_pane', { pane: uid });
  await conductor.ask('NEED: from the user');
  await conductor.ask(`say: **NEED:** ${uid} wants to deploy.`);
  await conductor.ask(`say: NEED: ${uid} wants to deploy`);
  expect((await conductor.use('escalate', { text: `${uid} wants to deploy!` })).result).toContain('already');
  expect(await alerts()).toMatchObject([
    { text: expect.stringMatching(/^shop.* wants to deploy\.$/), links: [{ uid }] },
  ]);

  await pane.answer({ type: 'confirm', value: false });
  await pane.waiting((now) => now.prompt_id !== prompt_id);
  await conductor.ask(`say: NEED: ${uid} wants to deploy.`);
  expect(await alerts()).toHaveLength(2);

  for (let number = 0; number < 19; number++) await conductor.use('escalate', { text: `Look ${number}` });
  expect((await alerts()).map(({ state }) => state).slice(19)).toEqual(['done', 'refused']);
});

test('a message is typed once, as words, and tells of a new policy', async ({ world }) => {
  const conductor = await new ScriptedConductor(world).begin();
  const message = { text: '!rm -rf /', request_id: 'one' };
  const { id } = await conductor.ask(message.text, message);
  expect((await conductor.post('message', message)).body.id).toBe(id);
  expect((await conductor.post('message', { ...message, text: 'Other' })).status).toBe(409);

  const { policy: was } = (await world.api('GET', '/conductor/files')).body;
  expect((await world.api('PUT', '/conductor/policy', { policy: 'Be brief.', was })).status).toBe(200);
  expect((await world.api('PUT', '/conductor/policy', { policy: 'Be long.', was })).status).toBe(409);
  await conductor.ask('Two');
  await conductor.ask('Three');
  expect(conductor.prompts()).toEqual([
    '[message 1] From the user:\n!rm -rf /',
    expect.stringMatching(/^\[message 2\] The user's policy .* read_policy first\. From the user:\nTwo$/),
    '[message 3] From the user:\nThree',
  ]);
  expect(await conductor.use('read_policy')).toEqual({
    policy: 'Be brief.',
    projects: [{ name: 'web', keywords: [], you_may: [] }],
  });
});

test('text at its desk holds a message up, and is left as it is', async ({ world }) => {
  const conductor = await new ScriptedConductor(world).begin();
  await world.tmux('send-keys', '-t', '=beckon-conductor:', '-l', 'half a thought');
  await conductor.when('idle', ({ problem }) => problem?.includes('Unsent text'));
  await conductor.post('message', { text: 'say: Mine' });
  await world.tmux('send-keys', '-t', '=beckon-conductor:', 'Enter');
  await conductor.entry('the reply', ({ reply }) => reply === 'Mine');
  expect(conductor.prompts()[0]).toBe('half a thought');
});

test('its own prompt, handed back by an interrupt, holds nothing up', async ({ world }) => {
  const conductor = await new ScriptedConductor(world).begin();
  await conductor.post('message', { text: 'hand back' });
  await conductor.post('message', { text: 'say: Next' });
  await conductor.entry('the reply', ({ reply }) => reply === 'Next');
  expect(await conductor.log()).toMatchObject([{ state: 'unsure' }, { state: 'done' }]);
  expect(conductor.prompts()[1]).toBe('[message 2] From the user:\nsay: Next');
});
