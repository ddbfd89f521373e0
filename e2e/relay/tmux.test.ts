import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { typedInto } from '../fixtures/typed.ts';
import { test } from '../support/test.ts';
import { sh, until } from '../support/world.ts';

const askText = sh.ask('TYPE: text', 'PROMPT: Branch name:');
const rest = 'exec sleep 900';
const listed = async (world) => (await world.api('GET', '/panes')).body;
const isPiped = async (world, pane) =>
  (await world.tmux('display', '-p', '-t', pane.id, '#{pane_pipe}')) === '1';
const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}`);

test('every pane is listed once: splits, other windows, linked windows and odd names, with no locale', async ({
  world,
}) => {
  const first = await world.open(rest, { session: '日本語 é' });
  await world.tmux('set', '-g', 'base-index', '1', ';', 'set', '-g', 'pane-base-index', '1');
  const folder = join(world.write('a\tb\nc #{x}/file', ''), '..');
  const made = ['-d', '-P', '-F', '#{pane_id}'];
  const split = await world.tmux(
    'split-window',
    ...made,
    '-t',
    first.id,
    `cd '${folder}'; ${askText}${sh.drain}`,
  );
  const other = await world.tmux('new-window', ...made, '-n', '<b>#1</b>', rest);
  await world.tmux('new-session', '-d', '-s', 'grouped', '-t', first.id);
  await world.start({ env: { LANG: undefined } });

  expect((await listed(world)).map((pane) => pane.pane_id).sort()).toEqual([first.id, split, other]);
  expect(await world.pane(other).get()).toMatchObject({ window: '<b>#1</b>', window_index: 1, title: '' });
  expect((await world.pane(split).waiting()).cwd).toBe(join(world.dir, 'a b c #{x}'));
  await world.tmux('kill-session', '-t', 'grouped');
  await first.when('its name', (pane) => pane.session === '日本語 é');
  for (const id of [first.id.slice(1), (await first.get()).uid]) {
    expect((await world.api('GET', `/panes/${id}`)).body.pane_id).toBe(first.id);
  }
});

test('a closed pane stays as exited until it is dismissed, and its id goes to the next holder', async ({
  world,
}) => {
  const pane = await world.open(`echo last words; ${rest}`);
  await world.start();
  const { uid } = await pane.when('its output', (now) => now.summary.includes('last words'));
  expect((await world.api('DELETE', pane.path)).body.error.code).toBe('still_open');
  await world.tmux('kill-server');
  expect(await pane.when('its end', (now) => now.status === 'exited')).toMatchObject({
    lines: ['last words'],
  });

  const next = await world.open(askText + sh.drain);
  expect(next.id).toBe(pane.id);
  expect((await next.waiting()).uid).not.toBe(uid);
  expect((await world.pane(uid).answer({ type: 'text', value: 'x' })).body.error.code).toBe('not_waiting');
  expect((await world.api('DELETE', `/panes/${uid}`)).status).toBeLessThan(300);
  expect((await listed(world)).map((now) => now.status)).toEqual(['waiting_input']);
});

test('a dead pane shows its exit code, takes no reply, and comes back when respawned', async ({ world }) => {
  await world.start();
  await world.tmux('set', '-g', 'remain-on-exit', 'on');
  const pane = await world.open(`${askText}${sh.await('end')}exit 3`);
  const { prompt_id, uid } = await pane.waiting();
  world.write('end', '');
  await pane.when('its end', (now) => now.status === 'exited');
  expect((await pane.answer({ type: 'text', value: 'x', prompt_id })).status).toBe(409);

  await world.tmux('respawn-pane', '-t', pane.id, '-c', world.dir, askText + sh.drain);
  const again = await pane.waiting();
  expect(again.uid).toBe(uid);
  expect(again.prompt_id).not.toBe(prompt_id);
});

test('a reply reaches only its pane, and leaves copy mode, options and clients as they were', async ({
  world,
}) => {
  const pane = await world.open(askText + sh.take + sh.drain, { cols: 133, rows: 41 });
  await world.tmux('split-window', '-d', '-t', pane.id, '-c', world.dir, 'exec cat >> other');
  await world.tmux('set', '-w', '-t', pane.id, 'synchronize-panes', 'on', ';', 'copy-mode', '-t', pane.id);
  const state = async () => [
    await world.tmux(
      'list-panes',
      '-a',
      '-F',
      '#{pane_width}x#{pane_height} #{session_attached} #{pane_in_mode} #{pane_pipe}',
    ),
    ...(await Promise.all(
      ['-s', '-g', '-gw', '-w', '-p'].map((scope) => world.tmux('show', scope, '-t', pane.id)),
    )),
    await world.tmux('show-hooks', '-g'),
    await world.tmux('list-buffers'),
  ];
  const before = await state();
  await world.start();
  await pane.waiting();
  expect((await pane.answer({ type: 'text', value: 'only here' })).body.state).toBe('confirmed');
  await world.stop('SIGINT');

  expect(await state()).toEqual(before);
  expect(await typedInto(world, pane)).toBe('only here\n');
  expect(world.read('other')).toBe('');
  expect(readdirSync(join(world.home, 'spool'))).toEqual([]);
});

test("a pane with the user's own pipe is polled, and the pipe is left alone", async ({ world }) => {
  const lines = (from, to) => `seq -f 'line %.0f' ${from} ${to}\n`;
  const pane = await world.open(
    lines(1, 50) + sh.await('go') + lines(51, 900) + askText + sh.take + sh.drain,
  );
  await world.tmux('pipe-pane', '-t', pane.id, `cat >> '${world.dir}/user.log'`);
  await world.start();
  world.write('go', '');
  await pane.waiting();
  await expect
    .poll(async () => (await pane.log()).filter((line) => line.startsWith('line')))
    .toEqual(numbered(900));
  expect((await pane.answer({ type: 'text', value: 'polled' })).status).toBe(200);
  await world.stop('SIGINT');
  expect(await isPiped(world, pane)).toBe(true);
  await until("the user's log", () => world.read('user.log').includes('polled'));
});

test("a pipe that the user opens later replaces Beckon's, and the log goes on", async ({ world }) => {
  await world.start();
  const pane = await world.open(`seq -f 'line %.0f' 50\n${sh.await('go')}seq -f 'line %.0f' 51 200; ${rest}`);
  await pane.when('its output', (now) => now.summary === 'line 50');
  await world.tmux('pipe-pane', '-t', pane.id, `cat >> '${world.dir}/user.log'`);
  world.write('go', '');
  await expect.poll(() => pane.log()).toEqual(numbered(200));
  await world.stop('SIGINT');
  expect(await isPiped(world, pane)).toBe(true);
});

test('a killed writer is replaced, and no line is lost', async ({ world }) => {
  const pane = await world.open(
    `for n in $(seq 300); do echo "line $n"; sleep 0.01; done; ${sh.await('go')}echo 'line 301'; ${rest}`,
  );
  await world.start();
  const spools = () => readdirSync(join(world.home, 'spool'));
  const [first] = spools();
  const writer = await until('the writer', () => world.read(`state/spool/${first}/pid`).trim());
  const { stdout: children } = await execa('pgrep', ['-P', writer], { reject: false });
  await execa('kill', ['-9', writer, ...children.split('\n').filter(Boolean)], { reject: false });
  await until('a new pipe', async () => !spools().includes(first) && (await isPiped(world, pane)));
  world.write('go', '');
  await expect.poll(() => pane.log()).toEqual(numbered(301));
});

test('an excluded pane is not piped or listed, and loses its log when excluded later', async ({ world }) => {
  world.write('state/config.yaml', 'ignore: [private-*]\n');
  const hidden = await world.open(`echo hidden; ${rest}`, { session: 'private-notes' });
  const pane = await world.open(`echo visible; ${rest}`);
  await world.start();
  expect((await listed(world)).map((now) => now.pane_id)).toEqual([pane.id]);
  expect(await isPiped(world, hidden)).toBe(false);

  await world.tmux('set', '-p', '-t', pane.id, '@beckon', 'off');
  await expect.poll(() => listed(world)).toEqual([]);
  await expect.poll(() => readdirSync(join(world.home, 'spool'))).toEqual([]);
  expect(await isPiped(world, pane)).toBe(false);
  expect((await world.api('GET', '/search?q=visible')).body.matches).toEqual([]);
  await world.tmux('set', '-pu', '-t', pane.id, '@beckon');
  await pane.listed();
});

test('a listing that cannot be read is an error, and closes no pane', async ({ world }) => {
  const { stdout: tmux } = await execa('sh', ['-c', 'command -v tmux']);
  const garble = `[ -e '${world.dir}/garble' ] && { '${tmux}' "$@" | tr '\\t' _; exit; }`;
  world.write('bin/tmux', `#!/bin/sh\n${garble}\nexec '${tmux}' "$@"\n`, 0o755);
  const pane = await world.open(askText + sh.drain);
  await world.start({ env: { PATH: `${world.dir}/bin:${world.env.PATH}` } });
  const { prompt_id } = await pane.waiting();

  world.write('garble', '');
  await pane.when('to be out of reach', (now) => now.status === 'detached');
  expect((await world.api('GET', '/sources')).body).toMatchObject([
    { state: 'failing', message: /cannot read/ },
  ]);
  expect((await pane.answer({ type: 'text', value: 'x', prompt_id })).body.error.code).toBe('unreachable');
  await execa('rm', [join(world.dir, 'garble')]);
  expect((await pane.waiting()).prompt_id).toBe(prompt_id);
});

test('a program that prints its question and reads later is noticed', async ({ world }) => {
  await world.start();
  const pane = await world.open(`printf 'Apply them now? [y/N] '\n${sh.await('go')}${sh.take}`);
  await pane.when('its output', (now) => now.status === 'running' && now.summary.includes('Apply'));
  world.write('go', '');
  await pane.waiting();
});

test("a pane shows its folder's branch, also in a worktree", async ({ world }) => {
  await world.start();
  const git = 'git -c user.name=test -c user.email=test@example.com';
  const repository = `git init -q -b main repo; cd repo; ${git} commit -q --allow-empty -m first`;
  const pane = await world.open(
    `${repository}; git worktree add -q -b fix/login ../tree; mkdir ../tree/src; cd ../tree/src; ${rest}`,
  );
  await pane.when('the branch', (now) => now.branch === 'fix/login');
});

test('a state folder with awkward characters in its path works', async ({ world }) => {
  const pane = await world.open(`${sh.await('go')}${askText}${sh.drain}`);
  const home = join(world.dir, `it's 100%d #{pane_id} "$x" ~;`);
  await execa('ln', ['-s', home, world.home]);
  await world.start({ env: { BECKON_HOME: home } });
  world.write('go', '');
  await pane.waiting();
  const [spool] = readdirSync(join(home, 'spool'));
  expect(readdirSync(join(home, 'spool', spool))).toContain('0');
});
