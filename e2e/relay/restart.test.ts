import { chmodSync, cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { typedInto } from '../fixtures/typed.ts';
import { test } from '../support/test.ts';
import { sh, until } from '../support/world.ts';

const askText = sh.ask('TYPE: text', 'PROMPT: Branch name:');
const databaseFiles = (world) => readdirSync(world.home).filter((name) => name.includes('.db'));

test('a question keeps its id over a crash, and a reply whose response was lost is typed once', async ({
  world,
}) => {
  await world.start();
  const pane = await world.open(askText + sh.take + askText + sh.drain);
  const { prompt_id, uid } = await pane.waiting();
  await world.api('PATCH', pane.path, { name: 'deploy' });
  await world.stop('SIGKILL');
  await world.start();
  expect(await pane.get()).toMatchObject({ prompt_id, uid, name: 'deploy' });

  const reply = { type: 'text', value: 'once', prompt_id, reply_id: 'r1' };
  const lost = pane.answer(reply).catch(() => {});
  await until('the keys', () => world.read('got') !== '');
  await world.stop('SIGKILL');
  await lost;
  await world.start();
  await pane.waiting((now) => now.prompt_id !== prompt_id);
  expect((await pane.answer(reply)).status).toBe(200);
  expect(await typedInto(world, pane)).toBe('once\n');
});

test('a question that was answered and asked again while the relay was down has a new id', async ({
  world,
}) => {
  await world.start();
  const pane = await world.open(`clear\n${askText}read -r _\nclear\n${askText}echo > asked\n${sh.drain}`);
  const { prompt_id } = await pane.waiting();
  await world.stop('SIGKILL');
  await world.tmux('send-keys', '-t', pane.id, 'Enter');
  await until('the second asking', () => world.read('asked'));
  await world.start();
  expect((await pane.waiting()).prompt_id).not.toBe(prompt_id);
});

test('a crash between the ledger and the keys leaves the outcome unknown, and types nothing again', async ({
  world,
}) => {
  // This tmux kills the relay when it is asked to type.
  const { stdout: tmux } = await execa('sh', ['-c', 'command -v tmux']);
  const crash = `case "$*" in *paste-buffer*) kill -9 "$(cat '${world.dir}/pid')"; exit 1;; esac`;
  chmodSync(world.write('bin/tmux', `#!/bin/sh\n${crash}\nexec '${tmux}' "$@"\n`), 0o755);
  await world.start({ env: { PATH: `${world.dir}/bin:${world.env.PATH}` } });
  world.write('pid', String(world.relay.pid));
  const pane = await world.open(askText + sh.drain);
  const { prompt_id } = await pane.waiting();
  const reply = { type: 'text', value: 'maybe', prompt_id, reply_id: 'r1' };
  await expect(pane.answer(reply)).rejects.toThrow();

  await world.start();
  expect((await pane.answer(reply)).body).toEqual({ reply_id: 'r1', state: 'unknown' });
  expect((await pane.get()).answered).toMatchObject({ reply_id: 'r1', state: 'unknown' });
  expect((await pane.answer({ ...reply, reply_id: 'r2' })).body.error.code).toBe('already_answered');
  expect((await pane.answer({ ...reply, reply_id: 'r3', resend: true })).body.state).toBe('confirmed');
  expect(await typedInto(world, pane)).toBe('maybe\n');
});

test('a new database gives new ids, and takes over the pipes', async ({ world }) => {
  await world.start();
  const pane = await world.open(askText + sh.take + sh.drain);
  const before = await pane.waiting();
  await world.stop();
  for (const name of databaseFiles(world)) rmSync(join(world.home, name));
  await world.start();
  expect((await pane.waiting()).prompt_id).not.toBe(before.prompt_id);
  expect(readdirSync(join(world.home, 'spool'))).toHaveLength(2);
  expect((await pane.answer({ type: 'text', value: 'x' })).body.state).toBe('confirmed');
});

test('an older copy of the database gives new ids, and the log goes on from tmux', async ({ world }) => {
  await world.start();
  const pane = await world.open(`clear\n${askText}read -r _\nclear\n${askText}${sh.drain}`);
  const { prompt_id } = await pane.waiting();
  await world.stop();
  const copied = databaseFiles(world);
  for (const name of copied) cpSync(join(world.home, name), join(world.dir, 'copy', name));
  await world.start();
  await pane.answer({ type: 'text', value: 'first', prompt_id });
  await pane.waiting((now) => now.prompt_id !== prompt_id);
  await world.stop();
  for (const name of databaseFiles(world)) rmSync(join(world.home, name));
  cpSync(join(world.dir, 'copy'), world.home, { recursive: true });

  await world.start();
  await pane.waiting();
  expect((await pane.answer({ type: 'text', value: 'again', prompt_id })).body.error.code).toBe(
    'stale_prompt',
  );
  expect(await typedInto(world, pane)).toBe('');
});

test('the app and /health answer while tmux holds up the start, and the panes wait', async ({ world }) => {
  const pane = await world.open('exec sleep 900');
  await world.start();
  await world.stop();
  const server = Number(await world.tmux('display', '-p', '#{pid}'));
  process.kill(server, 'SIGSTOP');
  const starting = world.start({ tmux: false, flags: ['--tmux-socket', world.socket] });
  try {
    await until('/health', async () => (await world.api('GET', '/health')).status === 200);
    expect((await world.api('GET', '/')).status).toBe(200);
    expect(world.relayLog).not.toContain('Code: ');
  } finally {
    const panes = world.api('GET', '/panes');
    process.kill(server, 'SIGCONT');
    expect((await panes).body).toMatchObject([{ pane_id: pane.id, status: 'running' }]);
  }
  await starting;
});
