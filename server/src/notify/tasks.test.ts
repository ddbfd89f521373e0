import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Database, IN_MEMORY } from '../store/database.ts';
import { BulletinBoard } from './bulletin-board.ts';
import { Notifier } from './notifier.ts';
import { Presence } from './presence.ts';
import { payloadOf } from './push/message.ts';
import { Table } from './table.ts';
import { taskWordsOf } from './wording.ts';

const MINUTE = 60_000;
const RUNNING = { status: 'running', ready: false, diff_id: null };
const FAILED = { status: 'done', ready: false, outcome: 'failed' };
const ready = (diff_id) => ({ status: 'review', ready: true, diff_id });
const finishes = (summary) => ({ status: 'idle', detail: 'complete', summary });
const pass = (ms = MINUTE) => vi.advanceTimersByTimeAsync(ms);

beforeEach(() => vi.useFakeTimers({ now: new Date('2026-06-01T12:00:00Z') }));
afterEach(() => vi.useRealTimers());

function setUp(wishes = {}) {
  const database = new Database(IN_MEMORY);
  const [panes, tasks, heard, desk] = [[], [], [], { at: 0 }];
  const warn = (message) => expect.unreachable(message);
  const hear = async (words) => heard.push(words) && { state: 'sent' };
  const phone = {
    id: 'phone',
    since: Date.now(),
    timeZone: 'UTC',
    preferences: { turn: true, error: true, task: true, quiet: null, ...wishes },
    tell: ({ kind }) => hear(kind),
    tellTask: (task) => hear(task.outcome ?? task.diff_id),
    withdrawTask: () => hear('withdrawn'),
  };
  const start = () =>
    new Notifier({
      panes: { list: () => panes, session: () => ({}) },
      tasks: () => tasks,
      table: new Table(database, 'notify_matters', warn),
      bulletins: new BulletinBoard(database, warn),
      presence: new Presence(() => desk.at, MINUTE * 5),
      settings: { holdMs: 0, remindMs: MINUTE },
      recipients: () => [phone],
      warn,
    });
  let notifier = start();
  const since = () => new Date().toISOString();
  return {
    heard,
    desk,
    task(state) {
      tasks[0] = { id: 't-001', uid: 'a', approval: null, outcome: null, since: since(), ...state };
      notifier.hearTask({ event: 'task_update', ...tasks[0] });
      return pass(1000);
    },
    pane(state) {
      panes[0] = { uid: 'a', task: 't-001', agent: 'claude', summary: '', since: since(), ...state };
      notifier.hear({ event: 'pane_update', ...panes[0] });
      return pass(1000);
    },
    async restart() {
      await notifier.stop();
      notifier = start();
      notifier.refresh();
      await pass();
    },
  };
}

test('a diff is told once, in place of its turn, and withdrawn when it is decided', async () => {
  const { task, pane, restart, heard } = setUp();
  await task(RUNNING);
  await pane(finishes('Done.'));
  await task(ready('one'));
  await task({ ...ready('one'), tests: { state: 'passed' } });
  await restart();
  expect(heard).toEqual(['one']);

  await pane({ status: 'running' });
  await task(RUNNING);
  await pane(finishes('Mended.'));
  await task(ready('two'));
  await task({ ...ready('two'), approval: 'held' });
  await restart();
  await task({ status: 'done', ready: false, outcome: 'merged' });
  await pass();
  expect(heard).toEqual(['one', 'withdrawn', 'two', 'withdrawn']);
});

test('a turn that changes nothing is told as a turn', async () => {
  const { task, pane, heard } = setUp();
  await task(RUNNING);
  await pane(finishes('Which page do you mean?'));
  await pass();
  await task(ready('one'));
  await pane({ status: 'running' });
  await task(RUNNING);
  await pane(finishes('Because it is shorter.'));
  await task(ready('one'));
  await pass();
  expect(heard).toEqual(['turn', 'one', 'withdrawn', 'turn']);
});

test('the desk and a mute hold a review, and one that was decided meanwhile is never told', async () => {
  const { task, pane, desk, heard } = setUp();
  desk.at = Date.now();
  await pane(finishes('Done.'));
  await task(ready('one'));
  await task({ ...ready('one'), ready: false, approval: 'merge' });
  await pass(10 * MINUTE);
  await pane({ status: 'idle', muted: true });
  await task(ready('two'));
  expect(heard).toEqual([]);
  await pane({ status: 'idle' });
  expect(heard).toEqual(['two']);
});

test('quiet hours put a review off', async () => {
  const { task, heard } = setUp({ quiet: { from: '11:00', to: '12:30' } });
  await task(ready('one'));
  expect(heard).toEqual([]);
  await pass(31 * MINUTE);
  expect(heard).toEqual(['one']);
});

test('a device that wants no tasks gets the turn', async () => {
  const { task, pane, heard } = setUp({ task: false });
  await task(ready('one'));
  await pane(finishes('Done.'));
  expect(heard).toEqual(['turn']);
});

test("a failure is told once, without its pane's error, and an old one not at all", async () => {
  const { task, pane, restart, heard } = setUp();
  await task({ ...FAILED, since: '2026-05-01T00:00:00.000Z' });
  await task(RUNNING);
  await pane({ status: 'error', summary: 'exit 1' });
  await task(FAILED);
  await restart();
  expect(heard).toEqual(['failed']);
});

test('a push counts tasks as the inbox does, and can hide their words', () => {
  const diff = { files: 2, added: 9, removed: 1 };
  const task = { id: 't-001', project: 'web', title: 'Fix login', approval: null, diff, ...ready('one') };
  const tasks = [task, { ...task, id: 't-002', approval: 'held' }, { id: 't-003', ...FAILED }];
  const panes = [{ uid: 'a', status: 'waiting_input', prompt_id: 'p' }];
  const open = ['question:p', 'task:t-001', 'task:t-003'];
  expect(JSON.parse(payloadOf({}, panes, tasks))).toMatchObject({ count: 3, open });
  expect(taskWordsOf(task, false)).toEqual({ title: 'Review ready: web', body: 'Fix login\n2 files, +9 −1' });
  expect(taskWordsOf(task, true)).toEqual({ title: 'Review ready', body: 'Open Beckon to see it.' });
});
