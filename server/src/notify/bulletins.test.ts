import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Database, IN_MEMORY } from '../store/database.ts';
import { BulletinBoard } from './bulletin-board.ts';
import { Notifier } from './notifier.ts';
import { Presence } from './presence.ts';
import { Table } from './table.ts';

const HOUR = 60 * 60_000;
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

beforeEach(() => vi.useFakeTimers({ now: new Date('2026-06-01T12:00:00Z') }));
afterEach(() => vi.useRealTimers());

function setUp({ quiet = null, panes = [], isAtDesk = false } = {}) {
  const database = new Database(IN_MEMORY);
  const warn = (message) => expect.unreachable(message);
  const heard = [];
  const script = [];
  const hear = async (what) => {
    const delivery = script.shift() ?? { state: 'sent' };
    if (delivery.state === 'sent') heard.push(what);
    return delivery;
  };
  const recipient = {
    id: 'chat',
    timeZone: 'UTC',
    since: Date.now(),
    preferences: { question: true, quiet },
    bulletinKinds: ['need', 'budget', 'heartbeat'],
    tell: ({ kind }) => hear(kind),
    tellBulletin: ({ id }) => hear(id),
  };
  let board = new BulletinBoard(database, warn);
  let notifier: Notifier;
  function start() {
    notifier = new Notifier({
      panes: { list: () => panes, session: () => ({}) },
      tasks: () => [],
      table: new Table(database, 'notify_matters', warn),
      bulletins: board,
      presence: new Presence(() => (isAtDesk ? Date.now() : 0), 30_000),
      settings: { holdMs: 0, remindMs: 0 },
      recipients: () => [recipient],
      warn,
    });
    notifier.refresh();
  }
  async function restart() {
    await notifier.stop();
    board = new BulletinBoard(database, warn);
    start();
  }
  const post = (id, kind = 'need') => board.post({ id, kind, title: 'Title', text: 'Text' });
  return { database, recipient, heard, script, start, restart, post };
}

test('a bulletin from before the notifier is told once, however often it is posted', async () => {
  const { heard, start, restart, post } = setUp();
  post('a');
  start();
  post('a');
  await pass(0);
  await restart();
  post('a');
  post('unwanted', 'approval');
  post('b');
  await pass(HOUR);
  expect(heard).toEqual(['a', 'b']);
});

test('one that could not be sent is tried again, also after a restart', async () => {
  const { heard, script, start, restart, post } = setUp();
  start();
  script.push({ state: 'later', afterMs: 60_000 }, { state: 'later' });
  post('a');
  await pass(59_000);
  expect(script).toHaveLength(1);
  await restart();
  await pass(2000);
  expect(heard).toEqual(['a']);
});

test('quiet hours hold them; then a question goes first, a need next, and only the last heartbeat', async () => {
  const panes = [{ uid: 'p', status: 'waiting_input', prompt_id: 'q' }];
  const { heard, start, post } = setUp({ quiet: { from: '11:00', to: '13:00' }, panes });
  start();
  post('beat 1', 'heartbeat');
  post('spent', 'budget');
  post('beat 2', 'heartbeat');
  post('help');
  await pass(HOUR - 1000);
  expect(heard).toEqual([]);
  await pass(31_000);
  expect(heard).toEqual(['question', 'help', 'spent', 'beat 2']);
});

test('being at the desk holds a question, and no bulletin', async () => {
  const panes = [{ uid: 'p', status: 'waiting_input', prompt_id: 'q' }];
  const { heard, start, post } = setUp({ panes, isAtDesk: true });
  start();
  post('help');
  await pass(5000);
  expect(heard).toEqual(['help']);
});

test('what is older than its recipient, or than a day, is no news', async () => {
  const { heard, recipient, start, post } = setUp();
  post('a day old');
  await pass(25 * HOUR);
  start();
  await pass(0);
  recipient.since = Date.now() + 1;
  post('before');
  await pass(HOUR);
  expect(heard).toEqual([]);
});

test('a flood of one kind is bounded, and pushes out no other', () => {
  const { database, post } = setUp();
  post('help');
  for (let count = 0; count < 1010; count += 1) post(`beat ${count}`, 'heartbeat');
  const keys = database.all('SELECT key FROM bulletins').map(({ key }) => key);
  expect(keys).toHaveLength(1001);
  expect(keys).toEqual(expect.arrayContaining(['help', 'beat 1009']));
});
