import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { describe, expect } from 'vitest';
import { findProgram } from '../../scripts/lib/system-packages.js';
import { consult } from '../support/doctor.ts';
import { test } from '../support/test.ts';
import { ROOT, sh, TOKEN, until } from '../support/world.ts';
import { canRunSystemd, startSystemd } from './systemd.ts';

const ODD = `a b %h %% $HOME \${HOME} "q" 'é' ;`;
const UNIT = '.config/systemd/user/beckon.service';

async function setUp(world) {
  world.env.BECKON_TOKEN = undefined;
  world.env.BECKON_TOKEN_FILE = 'token-file';
  world.write('token-file', TOKEN, 0o600);
  const status = async () => JSON.parse((await world.beckon(['service', 'status', '--json'])).stdout);
  async function running(formerPid) {
    const state = await until('the service to run', async () => {
      const now = await status();
      return now.running && now.pid !== formerPid && now;
    });
    world.port = Number(new URL(state.url).port);
    return state;
  }
  return { ...(await startSystemd(world)), status, running };
}

describe.runIf(canRunSystemd)('on a real systemd', () => {
  test('no stop, restart, crash or removal ends a tmux server that the relay started', async ({ world }) => {
    const { systemctl, cgroupOf, running, status } = await setUp(world);
    // The relay's first call of tmux starts the server, which puts that in the unit's cgroup.
    const start = `${findProgram('tmux')} -S ${world.socket} -f /dev/null new -d -s hold 'exec sleep 900'`;
    const wrapper = `#!/bin/sh\n[ -S ${world.socket} ] || ${start}\nexec ${findProgram('tmux')} "$@"\n`;
    const env = { PATH: `${dirname(world.write('tools/tmux', wrapper, 0o755))}:${world.env.PATH}` };
    const installed = await world.beckon(
      ['service', 'install', '--port', '0', '--tmux-socket', 'tmux.sock'],
      { env },
    );
    expect(installed).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Beckon is at http://') });
    let { pid, enabled } = await running();
    expect(enabled).toBe(true);
    expect((await consult(world)).of('service')).toMatch(
      /^(ok: It runs|warn: Lingering is off.*enable-linger)/,
    );

    const pane = await world.open(sh.ask('TYPE: text', 'PROMPT: Name?') + sh.take + sh.drain);
    const { prompt_id } = await pane.waiting();
    const processes = () => world.tmux('list-panes', '-a', '-F', '#{pid} #{pane_pid} #{pane_dead}');
    const before = await processes();
    expect(cgroupOf(before.split(' ')[0])).toContain('/beckon.service');

    await systemctl('restart', 'beckon');
    ({ pid } = await running(pid));
    process.kill(pid, 'SIGKILL');
    ({ pid } = await running(pid));
    await systemctl('stop', 'beckon');
    expect((await world.beckon(['service', 'status'])).exitCode).toBe(1);
    expect((await consult(world)).of('service')).toMatch(/^fail: The service is not running/);
    await systemctl('start', 'beckon');
    await running(pid);
    await pane.answer({ type: 'text', value: 'Ada', prompt_id });
    await expect.poll(() => world.read('got')).toBe('Ada\n');

    const pipes = () => world.tmux('list-panes', '-a', '-F', '#{pane_pipe}');
    expect(await pipes()).toBe('1\n1');
    const elsewhere = { BECKON_HOME: join(world.dir, 'other') };
    expect(await world.beckon(['service', 'uninstall'], { env: elsewhere })).toMatchObject({ exitCode: 0 });
    expect(await pipes()).toBe('0\n0');
    expect(readdirSync(join(world.home, 'spool'))).toEqual([]);
    expect(readdirSync(join(world.dir, '.config'), { recursive: true }).join()).not.toContain('beckon');
    expect(await status()).toEqual({ installed: false, running: false });
    expect(await processes()).toBe(before);
  });

  test('odd paths reach the relay as they are, and a second install replaces the first', async ({
    world,
  }) => {
    const { running, systemctl } = await setUp(world);
    await systemctl('set-environment', `TMUX=${world.socket},1,0`);
    const copy = join(world.dir, ODD);
    for (const name of ['bin', 'dist/server', 'package.json']) {
      cpSync(join(ROOT, name), join(copy, name), { recursive: true });
    }
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
    symlinkSync(process.execPath, join(copy, 'node'));
    world.bin = join(copy, 'bin/beckon.js');
    world.env.BECKON_HOME = join(copy, 'st\\ate');
    world.env.PATH = `${copy}:${world.env.PATH}`;
    const flags = ['--port', '0', '--tmux-socket', join(copy, 's\\ock')];
    expect(await world.beckon(['service', 'install', ...flags])).toMatchObject({ exitCode: 0 });

    const { pid, home } = await running();
    const listOf = (name) => readFileSync(`/proc/${pid}/${name}`, 'utf8').split('\0').slice(0, -1);
    expect(listOf('cmdline')).toEqual([join(copy, 'node'), world.bin, 'serve', ...flags]);
    expect(listOf('environ')).toContain(`BECKON_HOME=${world.env.BECKON_HOME}`);
    expect(listOf('environ').find((entry) => entry.startsWith('PATH='))).toContain(`PATH=${copy}:`);
    expect(listOf('environ').join('\n')).not.toMatch(/^TMUX=/m);
    expect(home).toBe(world.env.BECKON_HOME);
    const verify = ['--user', 'verify', join(world.dir, UNIT)];
    expect((await execa('systemd-analyze', verify, { env: world.env })).stderr).not.toContain('beckon');

    await world.beckon(['service', 'install', ...flags, '--read-only']);
    await running(pid);
    expect((await world.api('GET', '/session')).body.read_only).toBe(true);
  });

  test('a relay that runs by hand, and a port that is taken, are named', async ({
    world,
    onTestFinished,
  }) => {
    await setUp(world);
    await world.start();
    expect((await world.beckon(['service', 'install'])).stderr).toContain('A relay is already running');
    expect(existsSync(join(world.dir, UNIT))).toBe(false);
    await world.stop();

    const squatter = createServer();
    await once(squatter.listen(world.port, '127.0.0.1'), 'listening');
    onTestFinished(() => void squatter.close());
    const refused = await world.beckon(['service', 'install', '--port', String(world.port)]);
    expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('did not start') });
    expect((await world.beckon(['service', 'uninstall'])).exitCode).toBe(0);
  });
});
