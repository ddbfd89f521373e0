import { once } from 'node:events';
import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { version } from '../../package.json';
import { test } from '../support/test.ts';
import { sh, until, World } from '../support/world.ts';

const askDeploy = sh.ask('TYPE: confirm', 'MESSAGE: Deploy to production?');
const isPiped = async (world, pane) =>
  (await world.tmux('display', '-p', '-t', pane.id, '#{pane_pipe}')) === '1';

describe('with no relay', () => {
  test('--version and --help work, and a slip gets a suggestion', async ({ world }) => {
    expect((await world.beckon(['--version'])).stdout).toBe(version);
    expect((await world.beckon(['--help'])).stdout).toMatch(/serve[\s\S]*pair[\s\S]*release/);
    const slip = await world.beckon(['serve', '--readonly']);
    expect([slip.exitCode, slip.stderr]).toEqual([1, expect.stringContaining('Did you mean --read-only?')]);
  });

  test("commands say so, but tmux's status line stays empty", async ({ world }) => {
    const status = await world.beckon(['status']);
    expect([status.exitCode, status.stderr]).toEqual([1, expect.stringContaining('No relay is running')]);
    expect(await world.beckon(['status', '--short'])).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  });
});

describe('serve', () => {
  test('prints a pairing that works, and at first what is recorded', async ({ world }) => {
    await world.start();
    const [, code] = /Code: (\w{4}-\w{4})/.exec(world.relayLog);
    expect(world.relayLog).toContain(`${world.url}/#pair=${code}`);
    expect(world.relayLog).toMatch(/[▀▄█ ]{25}/);
    for (const fact of ['14 days', world.home, '@beckon off']) expect(world.relayLog).toContain(fact);
    expect((await world.api('POST', '/pairings/redeem', { code }, {})).status).toBe(200);

    await world.stop();
    await world.start();
    expect(world.relayLog).not.toContain('@beckon off');
  });

  test('with no flags, waits for the default tmux server and picks it up', async ({ world }) => {
    await world.start({ tmux: false });
    expect(world.relayLog).toContain('tmux is not running yet');
    const socket = join(world.dir, `tmux-${process.getuid()}`, 'default');
    mkdirSync(dirname(socket), { recursive: true, mode: 0o700 });
    try {
      await world.tmux('-S', socket, 'new-session', '-d', '-s', 'late', 'exec sleep 99');
      expect((await world.pane('%0').listed()).session).toBe('late');
    } finally {
      await world.tmux('-S', socket, 'kill-server');
    }
  });

  test('on a port that is taken, says what to do', async ({ world }) => {
    const other = createServer().listen(0, '127.0.0.1');
    await once(other, 'listening');
    const { exitCode, stderr } = await world.beckon(['serve', '--port', String(other.address().port)]);
    other.close();
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/is taken.*--port \d+/)]);
  });

  test('does not make a shared folder its private state folder', async ({ world }) => {
    mkdirSync(world.home);
    chmodSync(world.home, 0o1777);
    expect((await world.beckon(['serve', '--port', '0'])).stderr).toContain('it is shared');
    expect(statSync(world.home).mode & 0o7777).toBe(0o1777);
  });

  test('refuses a second relay on one state folder, but not after a crash', async ({ world }) => {
    await world.start();
    for (const args of [['serve', '--port', '0'], ['release']]) {
      const { exitCode, stderr } = await world.beckon(args);
      expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`process ${world.relay.pid}`)]);
    }
    expect((await world.beckon(['status'])).exitCode).toBe(0);
    await world.stop('SIGKILL');
    expect((await world.beckon(['status'])).stderr).toContain('No relay is running');
    await world.start();
    expect((await world.api('GET', '/health')).status).toBe(200);
  });

  test('Ctrl-C removes the pipes; other signals leave them to `release`', async ({ world }) => {
    const pane = await world.open('exec sleep 99');
    for (const signal of ['SIGTERM', 'SIGHUP']) {
      await world.start();
      await world.stop(signal);
      expect([world.relay.exitCode, await isPiped(world, pane)], signal).toEqual([0, true]);
    }
    expect((await world.beckon(['release'])).stdout).toContain('1 pane');
    expect(await isPiped(world, pane)).toBe(false);

    await world.start();
    expect(await isPiped(world, pane)).toBe(true);
    // Under npm it arrives twice.
    world.relay.kill('SIGINT');
    await world.stop('SIGINT');
    expect([world.relay.exitCode, await isPiped(world, pane)]).toEqual([0, false]);
  });
});

describe('with a relay', () => {
  const world = new World();
  beforeAll(() => world.start());
  afterAll(() => world.close());
  const beckon = (args, input?) => world.beckon(args, { env: { BECKON_TOKEN: undefined }, input });

  test('status puts questions first, and keeps names as text', async () => {
    const pane = await world.open(askDeploy + sh.drain);
    // tmux renames the window a moment after its program, which would show as a difference below.
    await pane.waiting(({ window }) => window === 'cat');
    await world.api('PATCH', pane.path, { name: '日本 #(id) \x1b]0;x\x07\u009b2J' });

    const { stdout } = await beckon(['status']);
    const [heading, first] = stdout.split('\n');
    expect(first).toMatch(new RegExp(`^${pane.id} +日本 #\\(id\\).* waiting .*Deploy to production\\?$`));
    expect(first.indexOf('waiting') + 2).toBe(heading.indexOf('STATUS'));
    const json = (await beckon(['status', '--json'])).stdout;
    expect(stdout + json).not.toMatch(/[^\P{Cc}\n]/u);
    expect(JSON.parse(json)).toContainEqual(await pane.get());
    expect((await beckon(['status', '--short'])).stdout).toBe('1 waiting');
  });

  test('answer takes each type of question, and refuses what does not fit', async () => {
    const menu = sh.ask('TYPE: choice', 'PROMPT: Colour?', 'OPTIONS:', '1) Red', '2) Dark blue');
    const text = sh.ask('TYPE: text', 'PROMPT: Flag?');
    const pane = await world.open([askDeploy, menu, text, ''].join(sh.take) + sh.drain);
    const first = await pane.waiting();
    expect((await beckon(['answer', pane.id])).stdout).toContain(first.prompt_id);
    expect((await beckon(['answer', pane.id, 'maybe'])).exitCode).toBe(1);
    expect((await beckon(['answer', pane.id, 'Y'])).stdout).toContain('Answered.');

    await pane.waiting(({ prompt }) => prompt === 'Colour?');
    const late = await beckon(['answer', pane.id, '1', '--prompt-id', first.prompt_id]);
    expect([late.exitCode, late.stderr]).toEqual([1, expect.stringContaining('Colour?')]);
    await beckon(['answer', pane.id.slice(1), 'dark', 'blue']);
    await pane.waiting(({ prompt }) => prompt === 'Flag?');
    await beckon(['answer', pane.id, '-'], '--force\r\n');

    expect(world.read('got')).toBe('yes\n2\n--force\n');
    expect((await beckon(['answer', pane.id, 'more'])).stderr).toContain('not asking');
    expect((await world.api('GET', '/audit')).body[0].device).toBe('command line');
  });

  test('answer at a terminal sends the answer to the question that it showed', async () => {
    world.write('got', '');
    const pane = await world.open(`${askDeploy}read -r _\n${askDeploy}${sh.drain}`);
    const first = await pane.waiting();
    const desk = await world.open(`${process.execPath} ${world.bin} answer ${pane.id}; exec sleep 99`);
    const shows = (text) => until(text, async () => (await desk.log()).join('').includes(text));
    await shows('Your answer');

    await world.tmux('send-keys', '-t', pane.id, 'no', 'Enter');
    await pane.waiting(({ prompt_id }) => prompt_id !== first.prompt_id);
    await world.tmux('send-keys', '-t', desk.id, 'yes', 'Enter');
    await shows('beckon: ');
    expect((await world.api('GET', '/audit')).body[0].reason).toBe('stale_prompt');
    expect(world.read('got')).toBe('');
  });

  test('pair, devices and revoke', async () => {
    const [, code] = /Code: (\S+)/.exec((await beckon(['pair', '--name', 'Hall', '--read-only'])).stdout);
    const { token, device } = (await world.api('POST', '/pairings/redeem', { code }, {})).body;
    expect((await beckon(['devices'])).stdout).toMatch(new RegExp(`${device.id} +read .* Hall`));
    expect((await beckon(['devices', 'revoke', 'Porch'])).exitCode).toBe(1);
    expect((await beckon(['devices', 'revoke', 'Hall'])).stdout).toBe('Revoked Hall.');
    expect((await world.api('GET', '/panes', undefined, { 'beckon-token': token })).status).toBe(401);
    expect((await beckon(['devices', '--json'])).stdout).toBe('[]');
  });
});
