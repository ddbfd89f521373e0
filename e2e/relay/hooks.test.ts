import { existsSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';

const event = (hook_event_name, more = {}) => JSON.stringify({ hook_event_name, session_id: 'one', ...more });
const asks = (command) => event('PermissionRequest', { tool_name: 'Bash', tool_input: { command } });

async function install(world) {
  await world.beckon(['hooks', 'install', 'claude']);
  return JSON.parse(world.read('.claude/settings.json')).hooks.Stop[0].hooks[0].command;
}

async function hookedAgent(world) {
  const [command] = await Promise.all([install(world), world.start()]);
  const { pane, show } = await openAgent(world);
  return { pane, command, show: (scene, ...inputs) => show({ ...scene, hook: { command, inputs } }) };
}

test('a report names the session, which outlives a restart', async ({ world }) => {
  const { pane, show } = await hookedAgent(world);
  show({}, 'not JSON', '[]', event('Unheard', { session_id: 'other' }), event('SessionStart'));
  await pane.when('the session', ({ session_id }) => session_id === 'one');
  const { stdout } = await world.beckon(['hooks', 'status', 'claude']);
  expect(stdout).toMatch(/claude +installed +\d+ s ago/);
  await world.stop('SIGKILL');
  await world.start();
  expect((await pane.get()).session_id).toBe('one');
  show({}, event('StopFailure', { error: 'rate_limit' }));
  await pane.when('the error', ({ status, summary }) => status === 'error' && summary.includes('rate_limit'));
});

test('a turn that is reported and never shows ends by itself', async ({ world }) => {
  const { pane, show } = await hookedAgent(world);
  show({}, event('UserPromptSubmit'));
  await pane.when('work', ({ status }) => status === 'running');
  await pane.when('rest', ({ status }) => status === 'idle');
});

test('a report alone makes no card', async ({ world }) => {
  const { pane, show } = await hookedAgent(world);
  show({ working: true }, asks('rm -rf build'));
  expect(
    (await pane.when('a doubt', ({ detail }) => detail === 'possibly_waiting')).prompt_id,
  ).toBeUndefined();
  expect((await pane.answer({ type: 'confirm', value: true })).status).toBe(409);
  show({});
  await pane.when('rest', ({ status }) => status === 'idle');
});

test('a cut-off card is completed by the one call that matches, and no longer once two do', async ({
  world,
}) => {
  const { pane, show } = await hookedAgent(world);
  const scene = { command: 'make release', hidden: 1 };
  const key = `sk-ant-api03-${'a1B2'.repeat(12)}`;
  show(scene, asks('make clean'), asks(`export KEY=${key}\nmake release`));
  const whole = await pane.waiting(({ partial }) => !partial);
  expect(whole.context).toMatch(/export KEY=.*\nmake release$/);
  expect(whole.context).not.toContain(key);

  show(scene, asks('rm -rf /srv\nmake release'));
  const again = await pane.waiting(({ partial }) => partial);
  expect([again.prompt_id, again.context.includes('KEY')]).toEqual([whole.prompt_id, false]);
});

test('a hook reports on its own pane, whichever it names', async ({ world }) => {
  const { pane, command, show } = await hookedAgent(world);
  const report = (session_id) => world.write(session_id, event('SessionStart', { session_id }));
  await execa('sh', ['-c', command], {
    env: { TMUX_PANE: pane.id },
    inputFile: report('outside'),
    detached: true,
  });
  const other = await world.open(
    `${sh.await('go')}export TMUX_PANE=${pane.id}\n(${command}) < ${report('neighbour')}\n${sh.drain}`,
  );
  await other.listed();
  world.write('go', '');
  await other.when('its session', ({ session_id }) => session_id === 'neighbour');

  const agentPid = await world.tmux('display', '-p', '-t', pane.id, '#{pane_pid}');
  const statusOf = (method, path) =>
    new Promise((resolve) => {
      const options = { socketPath: join(world.home, 'hooks.sock'), method, path };
      request(options, (response) => resolve(response.resume().statusCode)).end();
    });
  expect(await statusOf('POST', `/claude/${agentPid}`)).toBe(403);
  expect(await statusOf('GET', '/panes')).toBe(404);
  expect((await pane.get()).session_id).toBeUndefined();
  show({}, event('SessionStart'));
  await pane.when('its session', ({ session_id }) => session_id === 'one');
});

test('a hook is silent and succeeds, whatever has become of the relay', async ({ world }) => {
  const command = await install(world);
  const run = async (input = event('Stop', { padding: 'x'.repeat(5_000_000) })) => {
    const { all, exitCode } = await execa('sh', ['-c', command], { input, all: true, reject: false });
    expect({ all, exitCode }).toEqual({ all: '', exitCode: 0 });
  };
  await run();
  await world.start();
  await run();
  world.relay?.kill('SIGSTOP');
  await run();
  await world.stop('SIGKILL');
  await run();
  rmSync(world.home, { recursive: true });
  await run('');
});

test('install shows the change, and remove leaves no trace', async ({ world }) => {
  const settings = '{\n  // mine\n  "model": "opus"\n}\n';
  const agents = ['claude', 'codex', 'gemini', 'opencode'];
  world.write('.claude/settings.json', settings);
  const dry = await world.beckon(['hooks', 'install', '--dry-run', ...agents]);
  expect(dry.stdout).toMatch(/^\+ +"PermissionRequest": \[$/m);
  expect([world.read('.claude/settings.json'), existsSync(world.home)]).toEqual([settings, false]);

  world.write('.gemini/settings.json', '{\n  "a": 1\n  "b": 2\n}');
  const { exitCode, stderr } = await world.beckon(['hooks', 'install', ...agents]);
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/settings\.json: line 3: comma expected/)]);
  const status = JSON.parse((await world.beckon(['hooks', 'status', '--json'])).stdout);
  expect(status.agents.map(({ state }) => state)).toEqual([
    'installed',
    'installed',
    'unreadable',
    'installed',
  ]);

  await world.beckon(['hooks', 'remove']);
  expect(world.read('.claude/settings.json')).toBe(settings);
  expect(['.codex', '.config'].filter((folder) => existsSync(join(world.dir, folder)))).toEqual([]);
});

test('at a terminal, install asks first', async ({ world }) => {
  await world.start();
  const install = `'${process.execPath}' '${world.bin}' hooks install codex`;
  const pane = await world.open(
    `${install}; test -e .codex || echo untouched > got; ${install}; ${sh.drain}`,
  );
  const first = await pane.waiting(({ prompt }) => prompt?.includes('Make these changes?'));
  await pane.answer({ type: 'confirm', value: false, prompt_id: first.prompt_id });
  await expect.poll(() => world.read('got')).toBe('untouched\n');
  const { prompt_id } = await pane.waiting(({ prompt_id }) => prompt_id !== first.prompt_id);
  await pane.answer({ type: 'confirm', value: true, prompt_id });
  await expect.poll(() => world.read('.codex/hooks.json')).toContain('beckon-hook.sh');
});
