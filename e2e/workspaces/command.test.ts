import { expect } from 'vitest';
import { Tab } from '../support/terminal.ts';
import { docker, LAB_SETTINGS, test } from './lab.ts';

test('beckon workspace creates, lists, stops, starts and destroys', async ({ world }) => {
  world.write('state/config.yaml', LAB_SETTINGS);
  await world.start();
  const run = (...args) => world.beckon(['workspace', ...args]);
  const creating = new Tab(world, [
    process.execPath,
    world.bin,
    ...'workspace create api --memory 512m --cpus 0.5'.split(' '),
  ]);
  await expect
    .poll(async () => (await run('list')).stdout, { timeout: 240_000, interval: 2000 })
    .toMatch(/^api +running .* of 512 MB +\S+ of 0\.5 /m);
  await creating.shows('api is running.');
  await creating.shows('Its firewall rules are missing');
  await creating.shows('workspace: api');

  const view = async () => (await world.api('GET', '/workspaces/api')).body;
  const agent = 'cp /bin/sleep claude && tmux new-session -d ~/claude 900';
  await docker('exec', (await view()).container, 'sh', '-c', agent);
  await expect.poll(async () => (await view()).agents).toHaveLength(1);
  const stopping = new Tab(world, [process.execPath, world.bin, 'workspace', 'stop', 'api']);
  await stopping.shows('Stop api?');
  stopping.type('n\r');
  await stopping.shows('Nothing was stopped.');
  expect((await run('stop', 'api')).stdout).toBe('Its agent ends. Its files stay.\napi is stopped.');
  expect((await run('destroy', 'api')).stderr).toContain('add --confirm api');
  expect((await run('destroy', 'api', '--confirm', 'web', '--discard')).stderr).toContain(
    'Nothing was destroyed',
  );
  const unchecked = await run('destroy', 'api', '--confirm', 'api');
  expect([unchecked.exitCode, unchecked.stderr]).toEqual([1, expect.stringContaining('--discard')]);
  expect((await run('start', 'api')).stdout).toContain('api is running.');

  const destroying = new Tab(world, [process.execPath, world.bin, 'workspace', 'destroy', 'api']);
  await destroying.shows('Type its name');
  destroying.type('api\r');
  await destroying.shows('api is destroyed.');
  expect(await docker('volume', 'ls', '-q')).toBe('');
  expect((await run('list', '--json')).stdout).toBe('[]');
});
