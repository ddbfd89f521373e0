import { hostname, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { asking } from '../support/asking.ts';
import { attachClient, shownPanes, standIn } from '../support/desk.ts';
import { beckonRun, newestSession, runInTab, Tab } from '../support/terminal.ts';
import { test } from '../support/test.ts';
import { sh, until } from '../support/world.ts';

const asks = sh.ask('TYPE: confirm', 'PROMPT: Deploy?') + sh.take;

function opener(world, target) {
  return async (pane, body = {}) => (await world.api('POST', `${pane.path}/open-${target}`, body)).body;
}

test('a pane is selected in the client that was used last, and nothing else in tmux changes', async ({
  world,
}) => {
  const osascript = standIn(world, 'osascript', 'case $2 in *com.apple.Terminal*) echo focused;; esac');
  await world.start();
  const open = opener(world, 'terminal');
  const pane = await world.open(asks, { session: 'work' });
  const { attach } = await pane.waiting();
  await world.tmux(
    'split-window',
    '-t',
    'work',
    'exec sleep 900',
    ';',
    'new-window',
    '-t',
    'work',
    'exec sleep 900',
  );
  expect(await open(pane)).toMatchObject({ opened: false, command: attach });
  expect((await open(pane, { host: 'nuc.lan' })).command).toBe(
    `ssh -t ${userInfo().username}@nuc.lan '${attach}'`,
  );

  world.env.SSH_AUTH_SOCK = '/of/the/client';
  const used = await attachClient(world);
  await attachClient(world);
  await until('the first client to be the latest', async () => {
    used.type(' ');
    const [first, second] = (await world.tmux('list-clients', '-F', '#{client_activity}')).split('\n');
    return first > second;
  });
  const settings = () => world.tmux('show', '-A', '-t', 'work', ';', 'show-environment', '-t', 'work');
  const before = await settings();
  expect(await open(pane)).toEqual({ opened: true, message: 'Selected in tmux, in Terminal.' });
  expect(await shownPanes(world)).toEqual([pane.id, '%0']);
  expect(await settings()).toBe(before);
  expect(osascript().at(-1)).toBe((await world.tmux('list-clients', '-F', '#{client_tty}')).split('\n')[0]);

  const { headers } = await world.pair({ scope: 'read' });
  for (const path of [`${pane.path}/open-terminal`, `${pane.path}/open-editor`])
    expect((await world.api('POST', path, {}, headers)).status).toBe(403);
  expect((await open(pane, { host: '-oProxyCommand=x' })).error.code).toBe('invalid');

  const proxied = await world.open(`TERM_PROGRAM=tmux exec ${beckonRun(world, 'cat').join(' ')}`);
  expect((await open(await newestSession(world))).opened).toBe(true);
  expect((await shownPanes(world))[0]).toBe(proxied.id);

  await world.tmux('kill-pane', '-t', pane.id);
  await pane.when('it to close', ({ status }) => status === 'exited');
  expect(await open(pane)).toMatchObject({ opened: false, command: `cd ${world.dir}` });
});

test("a script's question leads to the pane that the script runs in", async ({ world }) => {
  await world.start();
  const { id } = await world.open(`${process.execPath} ${world.bin} ask 'Where?'`, { session: 'work' });
  await attachClient(world);
  expect((await opener(world, 'terminal')(await asking(world, 'Where?'))).opened).toBe(true);
  expect(await shownPanes(world)).toEqual([id]);
});

test('the tab of `beckon run` is found by its device, or by the editor window that has its shell', async ({
  world,
}) => {
  const osascript = standIn(world, 'osascript', 'echo focused');
  await world.start({ tmux: false });
  const open = opener(world, 'terminal');
  const inIterm = runInTab(world, asks, { env: { TERM_PROGRAM: 'iTerm.app' } });
  await inIterm.pane.waiting();
  expect(await open(inIterm.pane)).toEqual({ opened: true, message: 'Shown in iTerm2.' });
  const [flag, script, tty] = osascript();
  expect([flag, tty]).toEqual(['-e', inIterm.tab.pty.ptsName]);
  expect(script).not.toContain('/dev/');
  standIn(world, 'osascript', 'echo "Not authorized to send Apple events" >&2; exit 1');
  expect((await open(inIterm.pane)).message).toContain('Not authorized');

  const shell = new Tab(world, ['bash', '--norc'], { env: { TERM_PROGRAM: 'vscode' } });
  shell.type(`${beckonRun(world, 'bash', world.write('fail.sh', `${asks}exit 1`)).join(' ')}\r`);
  await shell.shows('Deploy?');
  const pane = await until('its session', async () => {
    const newest = await newestSession(world);
    return (await newest.get()).pane_id !== inIterm.pane.id && newest;
  });
  expect(await open(pane)).toMatchObject({ opened: false, message: expect.stringContaining('in vscode') });

  const window = (machine, program, pid) =>
    world.api('GET', `/desk/focus?${new URLSearchParams({ machine, program, terminals: `7,${pid}` })}`);
  const others = [
    window('laptop', 'Elsewhere', shell.pty.pid),
    window(hostname(), 'Other', inIterm.tab.pty.pid),
  ];
  async function expectShown() {
    const wanted = window(hostname(), 'Cursor', shell.pty.pid);
    await expect.poll(() => open(pane)).toEqual({ opened: true, message: 'Shown in Cursor.' });
    expect((await wanted).body).toEqual({ pid: shell.pty.pid });
  }
  await expectShown();
  shell.type('yes\r');
  await pane.when('it to fail', ({ exit_code }) => exit_code === 1);
  await expectShown();
  await world.stop();
  expect((await Promise.all(others)).map(({ status }) => status)).toEqual([204, 204]);
});

test('a repository opens in Cursor, else in VS Code, and by link from another machine', async ({ world }) => {
  const [cursor, code] = [standIn(world, 'cursor'), standIn(world, 'code')];
  await world.start({ tmux: false, env: { DISPLAY: ':none' } });
  const open = opener(world, 'editor');
  const root = join(world.dir, `it's $(a) #1`);
  world.write(`it's $(a) #1/.git/HEAD`, 'ref: refs/heads/main\n');
  const { pane } = runInTab(world, asks, { cwd: dirname(world.write(`it's $(a) #1/src/a.js`, '')) });
  await pane.waiting();

  const remote = await open(pane, { host: 'nuc.lan' });
  const target = `ssh-remote+${userInfo().username}@nuc.lan`;
  expect(remote.links.map(({ url }) => url)).toEqual(
    ['cursor', 'vscode'].map(
      (scheme) => `${scheme}://vscode-remote/${target}${world.dir}/it's%20%24(a)%20%231`,
    ),
  );
  expect([cursor(), code()]).toEqual([[], []]);
  await execa('sh', ['-c', remote.command], { env: world.env });
  expect(code()).toEqual(['--remote', target, root]);

  expect(await open(pane)).toEqual({ opened: true, message: 'Opened in Cursor.' });
  expect(cursor()).toEqual([root]);
  standIn(world, 'cursor', 'exit 1');
  expect(await open(pane)).toEqual({ opened: true, message: 'Opened in VS Code.' });
  expect(code()).toEqual([root]);
  standIn(world, 'code', 'exit 1');
  const byHand = await open(pane);
  expect(byHand.opened).toBe(false);
  expect(decodeURIComponent(new URL(byHand.links[1].url).pathname)).toBe(root);
});
