// Remote sources over real ssh and a real Docker engine.
import { userInfo } from 'node:os';
import { execa } from 'execa';
import { expect } from 'vitest';
import { Tab } from '../support/terminal.ts';
import { until } from '../support/world.ts';
import { BASE_IMAGE, docker, startSshd, test } from './lab.ts';

const ASK = `printf 'Deploy? [y/N] '; read answer; echo "got $answer"; exec sleep 900`;
const LOCKED = ['--init', '--network', 'none', '--cap-drop', 'ALL', '--user', '1000', '-e', 'SHELL=/bin/sh'];

const sources = async (world) => (await world.api('GET', '/sources')).body.filter(({ remote }) => remote);
const configure = (world, ...entries) =>
  world.write('state/config.yaml', JSON.stringify({ sources: entries }));

function source(world, name, state) {
  const find = async () => (await sources(world)).find((one) => one.name === name && one.state === state);
  return until(`${name} to be ${state}`, find, 60_000);
}

async function runBox(name, ...flags) {
  await docker('run', '-d', '--name', name, ...LOCKED, ...flags, BASE_IMAGE, 'sleep', 'infinity');
  await docker('exec', name, 'tmux', 'new', '-d', ASK);
}

async function approve(pane) {
  const { prompt_id } = await pane.waiting();
  expect((await pane.answer({ type: 'confirm', value: true, prompt_id })).status).toBe(200);
  await expect.poll(() => pane.log()).toContain('got y');
}

/** The shells of links, and their followers. */
async function shellsIn(box) {
  const lines = (await docker('top', box, '-o', 'pid,args')).split('\n');
  return lines.filter((line) => /^\d+\s+sh$/.test(line.trim())).length;
}

async function attaches(world, pane) {
  const tab = new Tab(world, ['sh', '-c', (await pane.get()).attach]);
  let shown = '';
  tab.pty.onData((text) => {
    shown += text;
  });
  await until('the pane to show', () => shown.includes('got y'));
  tab.type('\x02d');
  await tab.ended;
}

test('over ssh: a question, its answer, the attach line, and a host that goes away', async ({ world }) => {
  const { options, stop } = await startSshd(world, { outside: true });
  const ssh = ['ssh', ...options, `${userInfo().username}@allowed.test`];
  // ssh parses its arguments again.
  const socket = `${world.dir}/it's #{a} b.sock`;
  const tmux = (...args) => execa('tmux', ['-S', socket, '-f', '/dev/null', ...args], { env: world.env });
  world.cleanUps.push(() => tmux('kill-server'));
  await tmux('new', '-d', ASK);
  configure(world, { name: 'lab', exec: ssh, socket });
  await world.start();
  const pane = world.pane('lab:%0');
  await approve(pane);
  await attaches(world, pane);

  // No packet gets through, and nothing closes.
  const drop = (change) => execa('iptables', [change, 'OUTPUT', '-p', 'tcp', '--dport', '22', '-j', 'DROP']);
  await drop('-I');
  try {
    expect((await source(world, 'lab', 'unreachable')).message).toContain('no answer came');
    await tmux('respawn-pane', '-k', `seq 5000; ${ASK}`);
  } finally {
    await drop('-D');
  }
  await source(world, 'lab', 'watching');
  await approve(pane);
  expect((await pane.log()).filter((line) => /^\d+$/.test(line))).toHaveLength(5000);

  stop();
  await world.stop('SIGKILL');
  const strays = async () => (await execa('ps', ['-A', '-o', 'args='])).stdout.match(/^(sh$|ssh .*)/gm);
  await expect.poll(strays).toBeNull();
  await world.start();
  expect((await source(world, 'lab', 'unreachable')).message).toContain('Connection refused');
  expect((await pane.get()).status).toBe('detached');
  expect((await world.beckon(['doctor'])).stdout).toContain('cannot reach "lab"');
});

test('ssh never waits for a password or for a host key', async ({ world }) => {
  await startSshd(world, { port: 2222 });
  const ssh = (...more) => [
    'ssh',
    '-F',
    '/dev/null',
    '-p',
    '2222',
    '-o',
    'UserKnownHostsFile=/dev/null',
    ...more,
  ];
  configure(
    world,
    { name: 'unknown', exec: ssh('127.0.0.1') },
    {
      name: 'keyless',
      exec: ssh('-o', 'StrictHostKeyChecking=no', '-o', 'PubkeyAuthentication=no', '127.0.0.1'),
    },
  );
  await world.start();
  expect((await source(world, 'unknown', 'unreachable')).message).toBe('Host key verification failed');
  expect((await source(world, 'keyless', 'unreachable')).message).toContain('Permission denied');
});

test('through docker exec, also behind ssh, nothing is left in the container', async ({ world }) => {
  const { options } = await startSshd(world, { port: 2222 });
  await Promise.all([runBox('near'), runBox('far')]);
  configure(
    world,
    { name: 'near', exec: 'docker exec -i near' },
    { name: 'far', exec: ['ssh', ...options, '127.0.0.1', 'docker', 'exec', '-i', 'far'] },
    { name: 'deaf', exec: 'docker exec near' },
  );
  await world.start();
  for (const pane of [world.pane('near:%0'), world.pane('far:%0')]) {
    await approve(pane);
    await attaches(world, pane);
  }
  expect((await source(world, 'deaf', 'unreachable')).message).toContain('docker exec -i');
  expect(await shellsIn('far')).toBe(4);

  await world.stop('SIGKILL');
  await expect.poll(() => Promise.all(['near', 'far'].map(shellsIn))).toEqual([0, 0]);
  await world.beckon(['release']);
  expect(await docker('exec', 'near', 'ls', '/tmp')).not.toContain('beckon');
  expect(await docker('top', 'near')).not.toContain('beckon-spool');

  await world.start();
  const { uid } = await world.pane('near:%0').when('its return', ({ status }) => status !== 'detached');
  await docker('stop', '-t', '0', 'near');
  await until('the reason', async () =>
    /not running/.test((await source(world, 'near', 'unreachable')).message),
  );
  await docker('start', 'near');
  await source(world, 'near', 'no_server');
  await world.pane(uid).when('its end', ({ status }) => status === 'exited');
});

test('containers with the label come and go', async ({ world }) => {
  await Promise.all([runBox('first', '--label', 'team=web'), runBox('other', '--label', 'team=db')]);
  configure(world, { name: 'web', label: 'team=web' });
  await world.start();
  const first = world.pane('web.first:%0');
  const { prompt_id } = await first.waiting();
  await world.stop('SIGKILL');
  const following = async () => (await execa('ps', ['-A', '-o', 'args='])).stdout.includes('docker events');
  await expect.poll(following).toBe(false);
  await world.start();
  expect((await first.waiting()).prompt_id).toBe(prompt_id);
  await approve(first);

  await runBox('second', '--label', 'team=web');
  await approve(world.pane('web.second:%0'));
  await docker('rm', '-f', 'first');
  await first.when('its end', ({ status }) => status === 'exited');
  expect(await first.log()).toContain('got y');
  expect(await sources(world)).toEqual([{ name: 'web.second', state: 'watching', remote: true }]);

  await world.stop('SIGINT');
  await docker('rm', '-f', 'second');
  await world.start();
  await world.pane('web.second:%0').when('its end', ({ status }) => status === 'exited');
});
