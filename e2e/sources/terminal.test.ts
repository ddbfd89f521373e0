// `beckon run` and the relay.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { beckonRun, newestSession, runInTab, Tab } from '../support/terminal.ts';
import { test } from '../support/test.ts';
import { sh, until } from '../support/world.ts';

const KEY = `sk-ant-${'a1'.repeat(12)}`;
const MASKED = `sk-ant-${'•'.repeat(24)}`;
const DEPLOY = sh.ask('TYPE: confirm', 'MESSAGE: Deploy?');

const yes = (pane, { prompt_id }) => pane.answer({ type: 'confirm', value: true, prompt_id });
const hasStatus = (pane, wanted) => pane.when(wanted, ({ status }) => status === wanted);

test('a program that began with no relay joins one, with its question and under its repository', async ({
  world,
}) => {
  const cwd = join(world.dir, 'shop/src');
  mkdirSync(cwd, { recursive: true });
  execFileSync('git', ['init', '-qb', 'cart', '..'], { cwd });
  const { tab, pane } = runInTab(world, `printf '\\033]0;Zoë\\007'; ${DEPLOY}${sh.take}${sh.drain}`, { cwd });
  await tab.shows('Deploy?');
  await world.start();
  const question = await pane.waiting(({ branch }) => branch);
  expect(question).toMatchObject({ source: 'terminal', session: 'shop', branch: 'cart', title: 'Zoë', cwd });
  expect((await yes(pane, question)).status).toBe(200);
  await tab.shows('taken');
});

test("an agent's dialog is answered, and a message of two lines is one paste", async ({ world }) => {
  await world.start();
  world.write('scene', JSON.stringify({ command: 'npm test' }));
  const script = fileURLToPath(new URL('../fixtures/scripted-agent.mjs', import.meta.url));
  const { pane } = runInTab(world, `exec -a claude '${process.execPath}' '${script}'`);
  const { prompt_id, agent, context } = await pane.waiting();
  expect([agent, context]).toEqual(['claude', expect.stringContaining('npm test')]);
  await pane.answer({ type: 'choice', value: 1, prompt_id });
  const { turn_id } = await hasStatus(pane, 'idle');
  await pane.message({ text: 'one\ntwo', turn_id });
  await expect.poll(() => world.read('acts')).toMatch(/npm test.*one\\ntwo/s);
});

test('a reply loses to keys at the desk, even those that show nothing, but not to a focus report', async ({
  world,
}) => {
  await world.start();
  const { tab, pane } = runInTab(world, `stty -echo; ${DEPLOY}${sh.take}${DEPLOY}${sh.take}${sh.drain}`);
  const first = await pane.waiting();
  const pressing = setInterval(() => tab.type('n'), 100);
  tab.type('n');
  expect((await yes(pane, first).finally(() => clearInterval(pressing))).body.error.code).toBe('desk_busy');
  tab.type('\r');

  const second = await pane.waiting(({ prompt_id }) => prompt_id !== first.prompt_id);
  const focusing = setInterval(() => tab.type('\x1b[I'), 100);
  expect((await yes(pane, second).finally(() => clearInterval(focusing))).status).toBe(200);
  await expect.poll(() => world.read('got')).toMatch(/^n+\n.*yes/);
});

test('a relay that stalls holds nothing up, and what it missed is marked', async ({ world }) => {
  world.write('state/config.yaml', 'logs: { terminals: true }');
  await world.start();
  const flood = `seq -f '%.0f ${'x'.repeat(90)}' 120000`;
  const { tab, pane } = runInTab(world, `read -r; ${flood}; ${DEPLOY}${sh.take}${sh.drain}`);
  await pane.listed();
  tab.terminal.write = () => {};
  world.relay.kill('SIGSTOP');
  tab.type('\r');
  await tab.shows('Deploy?').finally(() => world.relay.kill('SIGCONT'));
  expect((await yes(pane, await pane.waiting())).status).toBe(200);
  await expect.poll(() => world.read('got')).toBe('yes\n');
  const { gaps } = (await world.api('GET', `${pane.path}/output?from=0&limit=10000`)).body;
  expect(gaps).toMatchObject([{ reason: expect.stringContaining('while the relay was away') }]);
});

test('a program that ends well while the relay stalls still leaves its last lines', async ({ world }) => {
  await world.start();
  const { tab, pane } = runInTab(world, 'read -r; seq 200000');
  await pane.listed();
  tab.terminal.write = () => {};
  world.relay.kill('SIGSTOP');
  tab.type('\r');
  expect((await tab.ended.finally(() => world.relay.kill('SIGCONT'))).exitCode).toBe(0);
  expect((await hasStatus(pane, 'exited')).lines.at(-1)).toBe('200000');
});

test('only a tail is stored, unless logs.terminals is on; then no line is lost over a crash', async ({
  world,
}) => {
  const numbers = (count) => Array.from({ length: count }, (_, index) => String(index + 1));
  await world.start();
  const brief = runInTab(world, 'seq 20000').pane;
  await hasStatus(brief, 'exited');
  const tail = await brief.log();
  expect(tail.length).toBeLessThan(3000);
  expect(tail).toEqual(numbers(20_000).slice(-Math.max(tail.length, 100)));

  world.write('state/config.yaml', 'logs: { terminals: true }');
  await world.stop();
  await world.start();
  const { tab, pane } = runInTab(world, 'seq 10000; read -rs; seq 10001 20000; read -rs');
  await pane.when('the first half', ({ lines }) => lines.includes('10000'));
  await world.stop('SIGKILL');
  tab.type('\r');
  await tab.shows('20000');
  await world.start();
  await expect.poll(() => pane.log()).toEqual(numbers(20_000));
});

test('a non-zero exit is an error with its redacted last lines, until it is seen', async ({ world }) => {
  await world.start();
  const { pane } = runInTab(world, `echo 'No access with ${KEY}'; exit 1`);
  expect(await hasStatus(pane, 'error')).toMatchObject({
    exit_code: 1,
    summary: `Exited with 1: No access with ${MASKED}`,
    lines: [`No access with ${MASKED}`],
  });
  await world.stop();
  await world.start();
  expect((await pane.get()).status).toBe('error');
  expect((await world.api('POST', `${pane.path}/seen`)).body).toMatchObject({
    status: 'exited',
    exit_code: 1,
  });
});

test('an end that no relay saw is told to the next, and no secret waits on the disk', async ({ world }) => {
  await world.start();
  const seen = runInTab(world, `read -r; echo 'No access with ${KEY}'; exit 2`);
  const killed = runInTab(world, 'read -r');
  await Promise.all([seen.pane.listed(), killed.pane.listed()]);
  await world.stop('SIGKILL');
  seen.tab.type('\r');
  killed.tab.pty.kill('SIGKILL');
  const unseen = runInTab(world, 'true');
  await Promise.all([seen, killed, unseen].map(({ tab }) => tab.ended));
  const left = readdirSync(join(world.home, 'partings')).map((name) => world.read(`state/partings/${name}`));
  expect(left.join()).not.toContain(KEY);

  await world.start();
  expect(await seen.pane.get()).toMatchObject({
    status: 'error',
    summary: `Exited with 2: No access with ${MASKED}`,
  });
  expect(await unseen.pane.get()).toMatchObject({ status: 'exited', exit_code: 0 });
  expect((await killed.pane.get()).status).toBe('exited');
});

test('a suspended session is detached and refuses, and comes back with its question', async ({ world }) => {
  await world.start();
  const tab = new Tab(world, ['bash', '--norc', '-i']);
  const script = world.write('inner', `printf 'Go? [y/N] '; ${sh.take}${sh.drain}`);
  tab.type(`${beckonRun(world, 'bash', script).join(' ')}\r`);
  const pane = await newestSession(world);
  const question = await pane.waiting();
  tab.type('\x1a');
  await hasStatus(pane, 'detached');
  expect((await yes(pane, question)).body.error.code).toBe('unreachable');
  await world.stop();
  await world.start();
  expect((await pane.get()).status).toBe('detached');

  tab.type('fg\r');
  expect((await yes(pane, await pane.waiting())).status).toBe(200);
  await expect.poll(() => world.read('got')).toBe('y\n');
});

test('a question behind a pipe is noticed, and only once in a watched pane', async ({ world }) => {
  await world.start();
  const inner = world.write('inner', `printf 'Go? [y/N] '; ${sh.take}`);
  const pipeline = `${beckonRun(world, 'bash', inner).join(' ')} | cat`;
  const tab = new Tab(world, ['bash', '--norc', '-i']);
  tab.type(`${pipeline}\r`);
  const piped = await newestSession(world);
  const question = await piped.waiting(({ prompt }) => prompt === 'Go? [y/N]');
  expect((await yes(piped, question)).body.error.code).toBe('input_disabled');
  tab.type('n\r');
  await hasStatus(piped, 'exited');

  const outer = await world.open(`${pipeline}\n${sh.drain}`);
  await outer.waiting();
  const isAsking = async () => {
    const panes = (await world.api('GET', '/panes')).body.filter(({ status }) => status !== 'exited');
    return panes
      .filter(({ summary }) => summary === 'Go? [y/N]')
      .map(({ source, status }) => [source, status]);
  };
  await expect
    .poll(async () => (await isAsking()).sort())
    .toEqual([
      ['local', 'waiting_input'],
      ['terminal', 'running'],
    ]);
  await yes(outer, await outer.waiting());
  await expect.poll(() => world.read('got')).toBe('n\ny\n');
});

test('inside a watched pane a question has one card, and the pane is itself again afterwards', async ({
  world,
}) => {
  await world.start();
  const inner = world.write('inner', DEPLOY + sh.take);
  const outer = await world.open(`${beckonRun(world, 'bash', inner).join(' ')}\nread -rp 'Again? [y/N] '`);
  const pane = await newestSession(world);
  const question = await pane.waiting();
  await outer.when(
    'the pane to stand back',
    ({ status, summary }) => status === 'running' && summary.includes('beckon run'),
  );
  await yes(pane, question);
  await outer.waiting(({ prompt }) => prompt.includes('Again?'));
});

test('without a terminal the output and the end are reported, and nothing is typed', async ({ world }) => {
  await world.start();
  const running = world.beckon([
    'run',
    '--',
    'sh',
    '-c',
    `echo working; ${sh.await('go')}echo broken >&2; exit 3`,
  ]);
  const pane = await newestSession(world);
  const { screen_id } = await pane.when('its output', ({ lines }) => lines.includes('working'));
  const refusal = await until(
    'a refusal',
    async () => (await pane.keys({ screen_id, keys: ['C-c'] })).body.error,
  );
  expect(refusal.code).toBe('input_disabled');
  world.write('go', '');
  expect((await running).exitCode).toBe(3);
  expect(await pane.get()).toMatchObject({ status: 'error', summary: 'Exited with 3: broken' });
});

test('a proxy that has stopped answering gets no reply, not even later', async ({ world }) => {
  await world.start();
  const { tab, pane } = runInTab(world, DEPLOY + sh.take + sh.drain);
  const question = await pane.waiting();
  tab.pty.kill('SIGSTOP');
  expect((await yes(pane, question)).body.error.code).toBe('unreachable');
  tab.pty.kill('SIGCONT');
  await pane.answer({ type: 'confirm', value: false, prompt_id: (await pane.waiting()).prompt_id });
  await expect.poll(() => world.read('got')).toBe('no\n');
});
