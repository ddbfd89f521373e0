import { execa } from 'execa';
import { expect } from 'vitest';
import { attach, attachProcesses } from '../support/attach.ts';
import { LAB_SETTINGS, provision, startSshd, test } from './lab.ts';

test('a pane behind ssh is entered, and left as it was', async ({ world }) => {
  const { options, stop } = await startSshd(world);
  const source = { name: 'lab', exec: ['ssh', ...options, 'root@127.0.0.1'], socket: `${world.dir}/far $'s` };
  const far = (...args) => world.tmux('-S', source.socket, ...args);
  await far('new', '-d', '-s', 'work', 'while read -r line; do echo "got $line"; done');
  await far('new-window', '-t', 'work:', 'exec sleep 900');
  world.cleanUps.push(() => far('kill-server'));
  world.write(
    'state/config.yaml',
    JSON.stringify({ sources: [source], attach: { ide: { lab: 'https://lab.test' } } }),
  );
  await world.start();
  await world.pane('lab:%0').listed();
  const state = () => far('list-windows', '-F', '#{session_attached} #{window_active} #{window_layout}');
  const before = await state();

  const terminal = await attach(world, { pane: 'lab:%0' });
  terminal.type('héllo\r');
  await terminal.shows('got héllo');
  expect(await far('list-clients', '-F', '#{client_width}x#{client_height}')).toBe('150x45');
  terminal.socket.close();
  await expect.poll(state).toBe(before);
  const { ide } = (await world.api('GET', '/attach?pane=lab:%250')).body;
  expect(ide.url).toBe(`https://lab.test/?folder=${encodeURIComponent(world.dir)}`);

  await world.stop();
  stop();
  await world.start();
  await expect
    .poll(async () => (await world.api('GET', '/attach?pane=lab:%250')).body)
    .toMatchObject({
      terminal: null,
      ssh: null,
      absence: expect.stringMatching(/link to lab is down.*refused/),
    });
});

test('a workspace opens a shell that stays, and no client does, even after a killed relay', async ({
  world,
}) => {
  world.env.TMPDIR = world.dir;
  world.write('state/config.yaml', `${LAB_SETTINGS}attach: { ide: { api: "https://api.test" } }`);
  await world.start();
  const { inside, workspace } = await provision(world, 'api');
  const leftInside = async () =>
    (await inside("tmux list-clients; ls /tmp | grep attach; grep -la 'beckon-attac[h]' /proc/*/cmdline"))
      .stdout;

  const first = await attach(world, { workspace: 'api' });
  first.type('mark=$((6*7)); echo "$(id -un) in $PWD"\r');
  await first.shows('agent in /home/agent');
  expect(await leftInside()).not.toBe('');
  first.socket.close();
  await expect.poll(leftInside).toBe('');

  const pane = world.pane(`${workspace.source}:%0`);
  await pane.listed();
  for (const subject of [`pane=${(await pane.get()).uid}`, 'workspace=api']) {
    const { ide, ssh } = (await world.api('GET', `/attach?${subject}`)).body;
    expect(ide.url).toBe('https://api.test/?folder=%2Fhome%2Fagent');
    expect(ssh.line).toMatch(new RegExp(`exec -it .*${workspace.container} tmux`));
    const login = { env: { DOCKER_HOST: `unix://${world.dir}/no-engine` } };
    const asked = await execa('sh', ['-c', ssh.line.replace(/ -it (.*) tmux .*/, ' $1 hostname')], login);
    expect(asked.stdout).toBe('api');
  }
  const second = await attach(world, { pane: pane.id });
  second.type('echo "still $mark"\r');
  await second.shows('still 42');
  await world.stop('SIGKILL');
  await expect.poll(leftInside).toBe('');
  await expect.poll(() => attachProcesses(world)).toEqual([]);

  await world.start();
  await expect
    .poll(async () => (await world.api('GET', '/attach?workspace=api')).body.terminal)
    .not.toBeNull();
  const third = await attach(world, { workspace: 'api' });
  await world.api('POST', '/workspaces/api/stop');
  await third.closed;
  expect((await world.api('POST', '/attach', { workspace: 'api' })).body.error.message).toContain(
    'does not run',
  );
});
