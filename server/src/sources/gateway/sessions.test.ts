import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { gatewayEventSchema } from '@beckon/shared/protocol/gateway';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DEPLOY, startGateway } from '../../../test/gateway.ts';

const DAY_MS = 24 * 60 * 60_000;

function startOnFakeClock() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance', 'Date'] });
  onTestFinished(() => vi.useRealTimers());
  return startGateway();
}

async function pass(ms) {
  vi.advanceTimersByTime(ms);
  await nextTurn();
}

test('each state shows at once', async () => {
  const { report, pane } = await startGateway();
  const steps = [
    ['DONE', 'idle', 'complete'],
    ['WORKING', 'running', null],
    ['PENDING', 'running', 'possibly_waiting'],
    ['ERROR', 'error', null],
    ['WORKING', 'running', null],
    ['IDLE', 'idle', 'complete'],
  ];
  for (const [state, status, detail] of steps) {
    await report(state, { details: `Now ${state}` });
    expect(pane()).toMatchObject({ status, detail, summary: `Now ${state}` });
  }
});

test('a finished turn or an error that was seen does not come back with a repeat or a restart', async () => {
  const rig = await startGateway();
  for (const state of ['DONE', 'ERROR']) {
    await rig.report(state);
    rig.core.panes.markSeen('gateway:1');
    await rig.restart();
    await rig.report(state);
    expect(rig.pane()).toMatchObject({ status: 'idle', detail: null });
  }
});

test('a session is grouped by its repository, and named and placed by its meta', async () => {
  const rig = await startGateway();
  mkdirSync(join(rig.home, 'shop/.git'), { recursive: true });
  const meta = { agent: 'cursor', title: 'Fix login', deskPid: 42, editor: 'Cursor', nested: {} };
  await rig.report('WORKING', { repoPath: join(rig.home, 'shop/web'), meta });
  await rig.restart();
  await rig.report('IDLE');
  expect(rig.pane()).toMatchObject({ session: 'shop', agent: 'cursor', title: 'Fix login', session_id: 's' });
  expect(rig.core.panes.desk('gateway:1')).toEqual({ kind: 'editor', pid: 42, program: 'Cursor' });
});

test('a late event is passed over, and one from the far future makes no other late', async () => {
  const { report, ask, pane } = await startGateway();
  const now = Date.now();
  await report('WORKING', { lastEventAt: now + 9 * DAY_MS });
  await ask(DEPLOY, { lastEventAt: now });
  expect((await report('WORKING', { lastEventAt: now - 1 })).applied).toBe(false);
  expect(pane().status).toBe('waiting_input');
});

test.for([1_800_000_000, 1_800_000_000_000, '1800000000', '2027-01-15T08:00:00Z'])(
  '%j is a time',
  (lastEventAt) => {
    expect(gatewayEventSchema.parse({ sessionId: 1, state: 'IDLE', lastEventAt }).lastEventAt).toBe(1.8e12);
  },
);

test('an ended session stays ended for its stragglers, and its name can be used again', async () => {
  const rig = await startGateway();
  await rig.ask(DEPLOY, { startedAt: 1000 });
  await rig.end({ exitCode: 2, lastLines: ['Building', '\x1b[31mNo such target\x1b[0m'] });
  await rig.restart();
  const stragglers = [
    rig.ask(),
    rig.report('WORKING', { lastEventAt: 2000 }),
    rig.report(undefined, { startedAt: 1000 }),
    rig.core.gateway.reportTask('bot', { taskId: 's', state: 'WORKING', lastEventAt: Date.now() + 9 }),
    rig.end({ exitCode: 0 }),
  ];
  expect((await Promise.all(stragglers)).filter(({ applied }) => applied)).toEqual([]);
  expect(rig.core.panes.list()).toMatchObject([
    { status: 'error', summary: 'Exited with 2: No such target' },
  ]);
  expect(await rig.report('WORKING', { startedAt: 3000 })).toEqual({ paneId: 'gateway:%2', applied: true });
});

test('a silent session is detached, comes back with its question, and ends in a day', async () => {
  const rig = await startOnFakeClock();
  await rig.ask();
  const { prompt_id } = rig.pane();
  expect(() => rig.core.panes.dismiss('gateway:1')).toThrow('has exited');
  await pass(63_000);
  await rig.restart();
  expect(rig.pane().status).toBe('detached');
  await expect(rig.answer(true, { type: 'confirm', prompt_id })).rejects.toThrow('detached');

  const held = rig.fetch(60_000);
  await pass(600_000);
  expect(rig.pane()).toMatchObject({ status: 'waiting_input', prompt_id });
  rig.core.gateway.releaseRequests();
  await held;
  await pass(63_000);
  vi.setSystemTime(Date.now() + DAY_MS);
  await pass(3000);
  expect(rig.pane().status).toBe('exited');
});

test('a detached session can be dismissed, and may still come back', async () => {
  const { report, core } = await startOnFakeClock();
  await report('WORKING');
  await report('DONE', { sessionId: 'finished' });
  await pass(63_000);
  core.panes.dismiss('gateway:1');
  expect(core.panes.list()).toMatchObject([{ status: 'idle', detail: 'complete' }]);
  expect(await report('WORKING')).toEqual({ paneId: 'gateway:%3', applied: true });
});

test('a session lives while its process does', async () => {
  const { report, pane } = await startOnFakeClock();
  const child = spawn('sleep', ['99']);
  await report('WORKING', { pid: child.pid });
  await pass(600_000);
  const { status } = pane();
  child.kill();
  await once(child, 'exit');
  await pass(2000);
  expect([status, pane().status]).toEqual(['running', 'detached']);
});

test('a reporter may have 64 sessions, and a silent one makes room', async () => {
  const { report, core } = await startOnFakeClock();
  for (let count = 0; count < 64; count++) await report('WORKING', { sessionId: `s${count}` });
  await expect(report('WORKING')).rejects.toThrow('64 open sessions');
  await core.gateway.report('other', { sessionId: 's', state: 'WORKING' });
  await pass(63_000);
  expect((await report('WORKING')).applied).toBe(true);
});

test('text is redacted and drives no terminal, wherever it stands', async () => {
  const rig = await startGateway();
  const key = `sk-ant-${'a1'.repeat(12)}`;
  const text = `\x1b]9;TALLY=DONE\x07\x1b[2J\u202e\x9b\0 ${key.slice(0, 12)}\x1b[1m${key.slice(12)}`;
  const prompt = { id: 'q', kind: 'menu', text, context: text, choices: [{ key: 'a', label: text }] };
  await rig.ask(prompt, { source: text, repoPath: text, details: text, meta: { title: text, agent: text } });
  const asked = rig.pane();
  await rig.end({ lastLines: text });
  const everything = JSON.stringify([asked, rig.core.logs.read(asked.uid, { limit: 99 })]) + rig.stored();
  expect(asked.prompt).toContain(`sk-ant-${'•'.repeat(24)}`);
  expect(everything).not.toMatch(/a1a1a1a1|\\u00(00|07)|TALLY|\[2J|[\u202e\x9b]/);
});

test('a question that is too long to show says so', async () => {
  const { ask, pane } = await startGateway();
  await ask({ ...DEPLOY, context: 'line\n'.repeat(100_000) });
  expect(pane().partial).toBe(true);
  expect(pane().context.length).toBeLessThan(33_000);
});

test('where no output is kept, no question is stored', async () => {
  const { ask, pane, stored } = await startGateway({ keepMs: null });
  await ask();
  expect(pane().prompt).toBe('Deploy?');
  expect(stored()).not.toContain('Deploy?');
});
