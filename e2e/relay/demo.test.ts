import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { expect } from 'vitest';
import { test } from '../support/test.ts';
import { until } from '../support/world.ts';

const demoFolders = (world) => readdirSync(world.dir).filter((name) => name.startsWith('beckon-demo-'));
const panesOf = async (world) => (await world.api('GET', '/panes')).body;

async function paneIn(world, window) {
  const { uid } = await until(window, async () =>
    (await panesOf(world)).find((pane) => pane.window === window),
  );
  return world.pane(uid);
}

async function isDemoRunning(world) {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'args=']);
  return stdout.includes(`${world.dir}/beckon-demo-`);
}

test('the stand-in for Claude Code asks, takes a message, is interrupted and asks again', async ({
  world,
}) => {
  await world.start({ flags: ['--demo'], tmux: false });
  expect((await world.api('GET', '/sources')).body).toEqual([{ name: 'demo', state: 'watching' }]);
  const pane = await paneIn(world, 'fix-auth');
  const command = await pane.waiting();
  expect(command).toMatchObject({ agent: 'claude', session: 'web-app', branch: 'fix/login-redirect' });
  expect(command.context).toContain('rm -rf build && npm ci');
  expect((await pane.answer({ type: 'choice', value: 'Yes' })).body.state).toBe('confirmed');

  const working = await pane.when('its work', ({ status }) => status === 'running');
  expect((await pane.interrupt({ turn_id: working.turn_id })).status).toBe(200);
  await pane.when('its composer', ({ status }) => status === 'idle');
  expect((await pane.message({ text: 'Fix the cookie,\nplease' })).body.state).toBe('confirmed');

  expect((await pane.waiting()).context).toContain("sameSite: 'lax'");
  expect((await pane.answer({ type: 'choice', value: 'No', text: 'Use a header' })).body.state).toBe(
    'confirmed',
  );
  const done = await pane.when('its last words', ({ detail }) => detail === 'complete');
  expect(done.summary).toContain('Use a header');
});

test('POST /demo adds scripts that go on asking, and DELETE /demo leaves nothing', async ({ world }) => {
  await world.start({ env: { TMPDIR: world.dir } });
  await Promise.all([world.api('POST', '/demo'), world.api('POST', '/demo')]);
  expect(demoFolders(world)).toHaveLength(1);

  const migrate = await paneIn(world, 'migrate');
  expect((await migrate.waiting()).input_type).toBe('confirm');
  await migrate.answer({ type: 'confirm', value: true });
  const deploy = await paneIn(world, 'deploy');
  await deploy.waiting();
  await deploy.answer({ type: 'choice', value: 'Production' });
  await deploy.waiting(({ prompt }) => prompt.endsWith('to Production?'));
  await until('the migration', async () => (await migrate.log()).join().includes('Applied'));
  expect((await (await paneIn(world, 'tests')).get()).status).toBe('running');

  expect((await world.api('DELETE', '/demo')).status).toBe(204);
  expect((await panesOf(world)).map(({ source }) => source)).toEqual(['local']);
  expect(demoFolders(world)).toEqual([]);
  await until('its tmux server to end', async () => !(await isDemoRunning(world)));
});

test.for(['SIGINT', 'SIGKILL'])('the demo cleans up after %s', async (signal, { world }) => {
  await world.start({ flags: ['--demo'], env: { TMPDIR: world.dir }, tmux: false });
  expect(await isDemoRunning(world)).toBe(true);
  await world.stop(signal);
  await until('its end', async () => demoFolders(world).length === 0 && !(await isDemoRunning(world)));
  await world.start({ tmux: false });
  expect(await panesOf(world)).toEqual([]);
  // This is the first start that records the user's own panes.
  expect(world.relayLog).toContain('is recorded');
});
