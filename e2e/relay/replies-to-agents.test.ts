import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { typedInto } from '../fixtures/typed.ts';
import { test } from '../support/test.ts';
import { until } from '../support/world.ts';

const refusal = ({ status, body }) => [status, body.error?.code];

test('a message of two lines arrives as one, starts a turn, and the turn can be stopped', async ({
  world,
}) => {
  await world.start();
  const { pane, acts } = await openAgent(world);
  const idle = await pane.when('idle', (now) => now.status === 'idle');
  expect((await pane.message({ text: 'a\nb', turn_id: idle.turn_id })).body.state).toBe('confirmed');
  const working = await pane.when('a turn', (now) => now.status === 'running');
  expect(working.turn_id).not.toBe(idle.turn_id);
  expect(refusal(await pane.message({ text: 'late', turn_id: idle.turn_id }))).toEqual([409, 'stale_turn']);
  expect(refusal(await pane.interrupt({ turn_id: idle.turn_id }))).toEqual([409, 'stale_turn']);

  expect((await pane.interrupt({ turn_id: working.turn_id })).status).toBe(200);
  const done = await pane.when('the end of the turn', (now) => now.status === 'idle');
  expect(done).toMatchObject({ detail: 'complete', turn_id: working.turn_id });
  expect(refusal(await pane.interrupt({ turn_id: working.turn_id }))).toEqual([409, 'stale_turn']);
  expect((await world.api('POST', `${pane.path}/seen`)).status).toBe(200);
  expect((await pane.get()).detail).toBe(null);
  expect(acts()).toEqual([{ message: 'a\nb' }, { interrupted: true }]);
});

test('a message written for the composer sends no byte into a dialog', async ({ world }) => {
  await world.start();
  const { pane, show } = await openAgent(world);
  const { turn_id } = await pane.get();
  show({ command: 'rm -rf build' });
  await pane.waiting();
  expect(refusal(await pane.message({ text: 'hello', turn_id }))).toEqual([409, 'dialog_open']);
  expect(await typedInto(world, pane)).toBe('');
});

test('a dialog that opens between a message and its Enter is not approved', async ({ world }) => {
  await world.start();
  const { pane, acts } = await openAgent(world, { onPaste: { command: 'rm -rf build' } });
  expect((await pane.message({ text: 'hello' })).body.state).toBe('incomplete');
  expect(await typedInto(world, pane)).toBe('\x1b[200~hello\x1b[201~');
  expect(acts()).toEqual([]);
});

test('a message does not join a draft, and reaches an agent in copy mode whole', async ({ world }) => {
  await world.start();
  const { pane, acts } = await openAgent(world);
  await world.tmux('send-keys', '-t', pane.id, 'abc');
  await pane.when('the draft', (now) => now.draft === 'abc');
  expect(refusal(await pane.message({ text: 'yes' }))).toEqual([409, 'draft_in_the_way']);
  await world.tmux('send-keys', '-t', pane.id, 'Enter');
  await pane.when('the draft to go', (now) => !now.draft);

  await world.tmux('copy-mode', '-t', pane.id);
  expect((await pane.message({ text: 'one\ntwo' })).body.state).toBe('confirmed');
  expect(acts()).toEqual([{ message: 'abc' }, { message: 'one\ntwo' }]);
});

test('a message that a starting agent drops is reported, and gets no Enter', async ({ world }) => {
  await world.start();
  const { pane } = await openAgent(world, { deaf: true });
  expect((await pane.message({ text: 'hello' })).body.state).toBe('incomplete');
  expect(await typedInto(world, pane)).not.toContain('\r');
});

test('an answer is one digit, and does not reach the dialog that replaced its own', async ({ world }) => {
  await world.start();
  const { pane, show, acts } = await openAgent(world, { command: 'npm test' });
  const first = await pane.waiting();
  show({ command: 'rm -rf x', next: { command: 'rm -rf y' } });
  const second = await pane.waiting((now) => now.context.includes('rm -rf x'));
  expect(refusal(await pane.answer({ type: 'choice', value: 1, prompt_id: first.prompt_id }))).toEqual([
    409,
    'stale_prompt',
  ]);

  expect((await pane.answer({ type: 'choice', value: 2, prompt_id: second.prompt_id })).body.state).toBe(
    'confirmed',
  );
  expect(await typedInto(world, pane)).toBe('2');
  expect(acts()).toEqual([{ command: 'rm -rf x', choice: 2 }]);
});

test('a dialog keeps its id under a spinner and a moving cursor, but not when it is asked anew', async ({
  world,
}) => {
  await world.start();
  const scene = { command: 'npm test', working: true };
  const { pane, show } = await openAgent(world, scene);
  const first = await pane.waiting();
  await world.tmux('send-keys', '-t', pane.id, 'Down');
  await pane.waiting((now) => now.screen_id !== first.screen_id);
  const frames = world.read('frames').length;
  await until('more frames', () => world.read('frames').length > frames + 10);
  expect((await pane.get()).prompt_id).toBe(first.prompt_id);

  show({ ...scene, again: true });
  const second = await pane.waiting((now) => now.prompt_id !== first.prompt_id);
  expect((await pane.answer({ type: 'choice', value: 1, prompt_id: second.prompt_id })).body.state).toBe(
    'confirmed',
  );
});

test('a turn keeps its id and its unseen mark over a crash', async ({ world }) => {
  await world.start();
  const { pane, show } = await openAgent(world, { working: true });
  await pane.when('the turn', (now) => now.status === 'running');
  show({});
  const { turn_id } = await pane.when('its end', (now) => now.detail === 'complete');
  await world.stop('SIGKILL');
  await world.start();
  expect(await pane.get()).toMatchObject({ turn_id, detail: 'complete' });

  await world.stop('SIGKILL');
  await world.tmux('send-keys', '-t', pane.id, 'next', 'Enter');
  await until('the message', () => world.read('acts').includes('next'));
  await world.start();
  await pane.when('another turn', (now) => now.turn_id !== turn_id);
});

test('an agent that leaves line mode is read anew, though its output never pauses', async ({ world }) => {
  await world.start();
  const { pane, show } = await openAgent(world, { working: true, lineMode: true });
  const tty = async () => (await world.api('GET', `${pane.path}/explain`)).body.tty;
  await expect.poll(tty).toMatchObject({ canonical: true, input: 'poll' });
  await pane.when('line mode', ({ summary, composer }) => summary.includes('Working') && !composer);
  show({ working: true });
  expect((await pane.when('its composer', ({ composer }) => composer)).status).toBe('running');
});
