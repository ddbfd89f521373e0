// Starting, stopping and coming back.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ScriptedConductor } from '../support/conductor.ts';
import { test } from '../support/test.ts';
import { sh, until } from '../support/world.ts';

const after = ({ flags }, flag) => flags[flags.indexOf(flag) + 1];
const kill = (conductor) => process.kill(conductor.launches().at(-1).pid, 'SIGKILL');

test('it starts once, confined, in a session and a folder of its own', async ({ world }) => {
  const conductor = new ScriptedConductor(world, { model: 'haiku' });
  world.write('state/conductor/policy.md', '\ufeffNever {cwd}.\r\n');
  await world.start();
  expect(await conductor.status()).toMatchObject({ state: 'stopped', uid: null, may: { web: [] } });
  expect((await conductor.post('message', { text: 'Hello' })).body.error.code).toBe('wrong_state');

  await Promise.all([conductor.post('start'), conductor.post('start')]);
  const { uid } = await conductor.when('idle');
  expect(await conductor.bench.sessions()).toEqual(['beckon-conductor']);
  const [launch, second] = conductor.launches();
  expect(second).toBeUndefined();
  expect(launch.cwd).toBe(join(world.home, 'conductor'));
  expect(['--tools', '--permission-mode', '--model'].map((flag) => after(launch, flag))).toEqual([
    '',
    'dontAsk',
    'haiku',
  ]);
  expect(launch.flags).not.toContain('--dangerously-skip-permissions');
  expect(after(launch, '--append-system-prompt')).toMatch(
    /^# You are Beckon's conductor.*\nNever \{cwd\}\.\n$/s,
  );
  expect(JSON.stringify([launch.flags, launch.env])).not.toMatch(/beckon_|test-token/);
  expect(world.read('state/conductor/instructions.md')).toContain('NEED:');

  // Its turns are no news for the inbox.
  await conductor.ask('Hello');
  await conductor.when('idle');
  expect(await world.pane(uid).get()).toMatchObject({ role: 'conductor', status: 'idle', detail: null });
  expect((await world.api('POST', `/panes/${uid}/close`)).body.error.message).toContain('Stop it');
});

test('it outlives the relay, which then takes up its reply and its tool call', async ({ world }) => {
  const conductor = await new ScriptedConductor(world).begin();
  await conductor.use('write_notes', { text: 'Tuesday' });
  world.write('hold', '');
  await conductor.post('message', { text: 'say: NEED: a decision' });
  await conductor.post('message', { text: 'say: Second' });
  await until('the first to arrive', () => conductor.prompts().length === 1);
  await world.stop('SIGKILL');
  const call = conductor.use('read_notes');
  rmSync(join(world.dir, 'hold'));
  await world.start();

  expect(await call).toEqual({ notes: 'Tuesday' });
  await conductor.entry('the second reply', ({ reply }) => reply === 'Second');
  await world.stop();
  await world.start();
  await conductor.ask('Third');
  expect((await conductor.log('alert')).map(({ text }) => text)).toEqual(['a decision']);
  expect([conductor.launches().length, conductor.prompts().length]).toEqual([1, 3]);
});

test('after a crash it has its conversation, a new token, and the message that was cut short', async ({
  world,
}) => {
  const conductor = await new ScriptedConductor(world).begin();
  const { token } = conductor;
  world.write('hold', '');
  await conductor.post('message', { text: 'say: Done' });
  await until('it to arrive', () => conductor.prompts().length === 1);
  kill(conductor);
  rmSync(join(world.dir, 'hold'));

  await conductor.entry('the reply', ({ reply }) => reply === 'Done');
  const [first, second] = conductor.launches();
  expect(after(second, '--resume')).toBe(after(first, '--session-id'));
  expect(conductor.prompts()[1]).toMatch(/^\[message 1\] You were restarted.*say: Done$/s);
  const body = { call_id: '1', input: {} };
  expect(
    (await world.api('POST', '/conductor/tools/read_notes', body, { 'beckon-token': token })).status,
  ).toBe(401);
  expect(await conductor.use('read_notes')).toEqual({ notes: '' });
  expect(await conductor.bench.sessions()).toEqual(['beckon-conductor']);
  expect((await world.api('GET', '/panes')).body.filter(({ status }) => status === 'error')).toEqual([]);
});

test('an answer that a crash of the relay cuts short is not typed again, nor logged as refused', async ({
  world,
}) => {
  const conductor = await new ScriptedConductor(world, { may: { web: ['answer'] } }).begin();
  const question = sh.ask('TYPE: confirm', 'MESSAGE: Go on?');
  const killRelay = `read -r answer; kill -9 ${world.relay.pid}; echo "$answer" >> got\n`;
  const { uid } = await (await world.open(`cd web\n${question}${killRelay}${question}${sh.drain}`)).waiting();
  const answered = conductor.answer(uid, true);
  await until('the relay to die', () => world.relay.signalCode);
  await world.start();
  expect((await answered).error).toBeUndefined();
  expect((await conductor.log('action')).map(({ state }) => state)).toEqual([
    expect.stringMatching(/unsure|done/),
  ]);
  expect(world.read('web/got')).toBe('yes\n');
});

test('it comes back after a reboot, and begins anew only if its conversation is gone', async ({ world }) => {
  const conductor = await new ScriptedConductor(world).begin();
  await conductor.ask('Hello');
  await world.stop('SIGKILL');
  await world.tmux('kill-server');
  await world.start();
  await conductor.ask('Back?');
  expect(conductor.launches()[1].flags).toContain('--resume');

  rmSync(join(world.dir, '.claude/projects'), { recursive: true });
  kill(conductor);
  await conductor.entry('the loss to be told', ({ text }) => text.includes('begins anew'));
  await conductor.ask('And now?');
  expect(conductor.launches().at(-1).flags).toContain('--session-id');
});

test('one that cannot run is given up, with its last words', async ({ world }) => {
  const conductor = await new ScriptedConductor(world).begin();
  await conductor.ask('Hello');
  world.write('broken', '');
  kill(conductor);
  const { problem } = await conductor.when('failed');
  expect(problem).toBe('It ended with code 7, 5 times in a row. Cannot find module cli.js');
  expect((await conductor.log('alert')).at(-1).text).toContain('The conductor has stopped.');

  rmSync(join(world.dir, 'broken'));
  await conductor.post('start');
  expect(await conductor.when('idle')).toMatchObject({ problem: null, has_context: true });
});

test('a stop ends its pane and its token, and refuses what it had not been given', async ({ world }) => {
  const conductor = await new ScriptedConductor(world).begin();
  await conductor.ask('Hello');
  world.write('hold', '');
  await conductor.post('message', { text: 'First' });
  await conductor.post('message', { text: 'Second' });
  await until('the first to arrive', () => conductor.prompts().length === 2);
  await conductor.use('read_notes');
  expect((await conductor.post('stop')).body).toMatchObject({ state: 'stopped', queued: 0 });
  expect(await conductor.bench.sessions()).toEqual([]);
  expect((await conductor.log()).at(-1)).toMatchObject({ text: 'Second', state: 'refused' });
  expect((await conductor.use('read_notes')).error).toContain("running conductor's own token");

  rmSync(join(world.dir, 'hold'));
  await conductor.post('start');
  await conductor.post('message', { text: 'exit' });
  await conductor.when('stopped');
  await conductor.post('start', { fresh: true });
  await conductor.when('idle');
  expect(conductor.launches().map(({ flags }) => flags[0])).toEqual([
    '--session-id',
    '--resume',
    '--session-id',
  ]);
});

test('an agent that is missing or cannot be confined, and a policy that is too long, are refused', async ({
  world,
}) => {
  const conductor = new ScriptedConductor(world, { agent: 'codex' });
  await world.start();
  const refusal = async () => (await conductor.post('start')).body.error.message;
  expect(await refusal()).toContain('cannot take away the shell and file tools of codex');
  conductor.configure({ agent: 'clod' });
  expect(await refusal()).toContain('There is no agent "clod"');
  conductor.configure({ agent: 'claude' });
  world.write('state/conductor/policy.md', 'x'.repeat(20_001));
  expect(await refusal()).toContain('policy.md: it has 20001 characters');
  expect([await conductor.bench.sessions(), await conductor.log()]).toEqual([[], []]);
});

test('a device that may only look, and a read-only relay, leave it be', async ({ world }) => {
  const conductor = await new ScriptedConductor(world, { may: { web: ['start'] } }).begin();
  const { headers } = await world.pair({ scope: 'read' });
  for (const action of ['start', 'stop', 'check'])
    expect((await world.api('POST', `/conductor/${action}`, {}, headers)).status, action).toBe(403);
  expect((await world.api('POST', '/conductor/message', { text: 'Hi' }, headers)).status).toBe(403);
  expect((await world.api('PUT', '/conductor/policy', { policy: '' }, headers)).status).toBe(403);

  await world.stop();
  await world.start({ flags: ['--read-only'] });
  const started = await conductor.use('start_tasks', {
    steps: [{ project: 'web', msg: 'Go' }],
    why: 'Why not',
  });
  expect(started.error).toBe('The relay runs in read-only mode.');
});

test('the command starts it, talks to it and shows its log', async ({ world }) => {
  const conductor = new ScriptedConductor(world, { may: { Web: 'answer', wep: ['start'] } });
  await world.start();
  const run = async (...args) => (await world.beckon(['conductor', ...args])).stdout;
  expect(existsSync(join(world.home, 'conductor'))).toBe(false);
  expect(await run()).toMatch(/^Stopped \(claude\).*in web: answer.*names "wep", which is no project/s);
  await run('start');
  expect(await run('say', 'say: Two agents wait.')).toBe('Two agents wait.');
  expect(await run('check')).toBe('Nothing has changed.');
  expect(await run('log')).toMatch(/^ask · command line.*\n {2}Conductor: Two agents wait\.$/s);

  world.write('state/projects.yaml', 'projects: [{ name: a, path: ~/web }, { name: b, path: ~/b }]');
  expect((await world.beckon(['task', 'add', 'Mend the thing'])).stdout).toContain('gone to the conductor');
  await expect.poll(() => conductor.prompts().at(-1)).toMatch(/Use route_message:\nMend the thing$/);
  expect(await run('stop')).toContain('is stopped');
});

test('a no to the question without which it will not run leaves it stopped', async ({ world }) => {
  const conductor = new ScriptedConductor(world);
  world.write('untrusted', '');
  await world.start();
  await conductor.post('start');
  const { uid } = await conductor.when('asking');
  await world.pane(uid).answer({ type: 'confirm', value: false });
  await conductor.when('stopped');
  expect([conductor.launches().length, await conductor.log()]).toEqual([1, []]);
});
