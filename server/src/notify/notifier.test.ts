import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Database, IN_MEMORY } from '../store/database.ts';
import { BulletinBoard } from './bulletin-board.ts';
import { Notifier } from './notifier.ts';
import { Presence } from './presence.ts';
import { Table } from './table.ts';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const ALL = {
  question: true,
  error: true,
  turn: true,
  possibly: true,
  memory: true,
  hide_text: false,
  quiet: null,
};
const WORKING = { status: 'running' };
const asks = (prompt_id) => ({ status: 'waiting_input', prompt_id });
const finishes = (summary) => ({ status: 'idle', detail: 'complete', summary });
const fails = (summary) => ({ status: 'error', summary });
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

beforeEach(() => vi.useFakeTimers({ now: new Date('2026-06-01T12:00:00Z') }));
afterEach(() => vi.useRealTimers());

function setUp() {
  const database = new Database(IN_MEMORY);
  const panes = new Map();
  const desk = { at: 0 };
  const presence = new Presence(() => desk.at, 30 * SECOND);
  const recipients = [];
  const warn = (message) => expect.unreachable(message);
  const start = () =>
    new Notifier({
      panes: { list: () => [...panes.values()], session: () => ({}) },
      tasks: () => [],
      table: new Table(database, 'notify_matters', warn),
      bulletins: new BulletinBoard(database, warn),
      presence,
      settings: { holdMs: 10 * SECOND, remindMs: 15 * MINUTE },
      recipients: () => recipients,
      warn,
    });
  let notifier = start();

  function listen(id, { timeZone = 'UTC', ...preferences } = {}) {
    const recipient = {
      id,
      timeZone,
      preferences: { ...ALL, ...preferences },
      since: Date.now(),
      heard: [],
      /** What the next tries come to. */
      script: [],
      tries: 0,
      async tell({ kind, panes, isReminder }) {
        recipient.tries += 1;
        const delivery = recipient.script.shift() ?? { state: 'sent' };
        const words = `${isReminder ? 'reminder' : kind} ${panes.map((pane) => pane.uid)}`;
        if (delivery.state === 'sent') recipient.heard.push(words);
        return delivery;
      },
      withdraw: async ({ promptId }) => void recipient.heard.push(`withdrawn ${promptId}`),
    };
    recipients.push(recipient);
    notifier.refresh();
    return recipient;
  }
  function show(uid, state) {
    const pane = {
      uid,
      agent: 'claude',
      detail: null,
      summary: '',
      since: new Date().toISOString(),
      ...state,
    };
    panes.set(uid, pane);
    notifier.hear({ event: 'pane_update', ...pane });
  }
  async function restart() {
    await notifier.stop();
    notifier = start();
    notifier.refresh();
  }
  return { listen, show, restart, desk, presence, notifier, phone: listen('phone') };
}

test('a question is held, told once, reminded of once, and withdrawn when it closes', async () => {
  const { show, phone } = setUp();
  show('a', asks('p1'));
  await pass(10 * SECOND - 1);
  expect(phone.heard).toEqual([]);
  await pass(1);
  show('a', { ...asks('p1'), summary: 'the cursor moved' });
  await pass(15 * MINUTE - 1);
  expect(phone.heard).toEqual(['question a']);
  await pass(600 * MINUTE);
  show('a', WORKING);
  expect(phone.heard).toEqual(['question a', 'reminder a', 'withdrawn p1']);
  expect(vi.getTimerCount()).toBe(0);
});

test('the desk holds everything, and then only what still waits is told', async () => {
  const { show, phone, desk } = setUp();
  show('a', asks('p1'));
  show('b', asks('p2'));
  for (let key = 0; key < 20; key++) {
    desk.at = Date.now();
    await pass(20 * SECOND);
  }
  show('a', WORKING);
  expect(phone.heard).toEqual([]);
  await pass(11 * SECOND);
  expect(phone.heard).toEqual(['question b']);
});

test("a page holds until it falls silent, and a read-only one only its own device's", async () => {
  const { show, phone, listen, presence } = setUp();
  const wall = listen('wall');
  presence.report('laptop', true, { page: '1', active: true });
  presence.report('laptop', true, { page: '2', active: false });
  show('a', asks('p1'));
  await pass(24 * SECOND);
  expect(phone.heard).toEqual([]);
  presence.report('wall', false, { page: '1', active: true });
  await pass(2 * SECOND);
  expect([phone.heard, wall.heard]).toEqual([['question a'], []]);
});

test('a restart loses no question and repeats none, nor does a pane that was out of reach', async () => {
  const { show, phone, restart } = setUp();
  show('a', asks('p1'));
  await pass(11 * SECOND);
  show('b', asks('p2'));
  await restart();
  show('a', { status: 'detached' });
  show('a', asks('p1'));
  await pass(MINUTE);
  expect(phone.heard).toEqual(['question a', 'question b']);
});

test('a passing failure is tried again, no sooner than asked, and holds up no other device', async () => {
  const { show, phone, listen } = setUp();
  const tablet = listen('tablet');
  phone.script = [{ state: 'later' }, { state: 'later', afterMs: MINUTE }];
  show('a', asks('p1'));
  await pass(71 * SECOND);
  expect([phone.tries, phone.heard, tablet.heard]).toEqual([2, [], ['question a']]);
  await pass(SECOND);
  expect(phone.heard).toEqual(['question a']);
});

test('the tries have a bound, and a refusal is not tried again', async () => {
  const { show, phone, listen } = setUp();
  const tablet = listen('tablet');
  phone.script = Array(1000).fill({ state: 'later' });
  tablet.script = [{ state: 'refused' }];
  show('a', fails('Overloaded'));
  await pass(3 * 24 * 60 * MINUTE);
  expect([phone.tries, tablet.tries]).toEqual([300, 1]);
});

test('possibly waiting takes an unbroken minute', async () => {
  const { show, phone } = setUp();
  const possibly = { status: 'running', detail: 'possibly_waiting', summary: 'Name' };
  show('a', possibly);
  await pass(50 * SECOND);
  show('a', WORKING);
  show('a', possibly);
  await pass(59 * SECOND);
  expect(phone.heard).toEqual([]);
  await pass(60 * MINUTE);
  expect(phone.heard).toEqual(['possibly a']);
});

test('the same error in five panes is one notification, also when a sixth follows', async () => {
  const { show, phone } = setUp();
  for (const uid of 'abcde') {
    show(uid, fails(`API Error: 529 Overloaded (req_0${uid}1)`));
    await pass(SECOND);
  }
  await pass(MINUTE);
  show('f', fails('API Error: 529 Overloaded (req_77)'));
  show('g', fails('API Error: 401 Overloaded (req_78)'));
  await pass(60 * MINUTE);
  expect(phone.heard).toEqual(['error a,b,c,d,e', 'error g']);
});

test('a state that flaps every 8 s is no news, and hides no real turn', async () => {
  const { show, phone } = setUp();
  const flap = async (words) => {
    for (let round = 0; round < 30; round++) {
      show('a', WORKING);
      await pass(SECOND);
      show('a', finishes(words));
      await pass(7 * SECOND);
    }
  };
  show('a', { status: 'idle', summary: 'Done.' });
  await flap('Done.');
  await pass(MINUTE);
  expect(phone.heard).toEqual([]);
  await flap('Shall I commit?');
  expect(phone.heard).toEqual(['turn a']);
});

test('the same last words are news after real work, or after a reply', async () => {
  const { show, phone, notifier } = setUp();
  const work = async (ms, meanwhile = () => {}) => {
    show('a', WORKING);
    meanwhile();
    await pass(ms);
    show('a', finishes('Done.'));
    await pass(MINUTE);
  };
  await work(SECOND);
  await work(MINUTE);
  await work(SECOND, () => notifier.hear({ event: 'reply_update', uid: 'a' }));
  expect(phone.heard).toEqual(['turn a', 'turn a', 'turn a']);
});

test('each device has its own kinds, and a new one hears of open questions but no old turn', async () => {
  const { show, phone, listen } = setUp();
  const tablet = listen('tablet', { question: false });
  show('a', asks('p1'));
  show('b', finishes('Done.'));
  await pass(MINUTE);
  const late = listen('late');
  show('b', WORKING);
  show('b', finishes('Done.'));
  await pass(MINUTE);
  expect([phone.heard, tablet.heard, late.heard]).toEqual([
    ['question a', 'turn b'],
    ['turn b'],
    ['question a'],
  ]);
});

test('a muted pane is silent, and a snoozed question is told again at the end', async () => {
  const { show, phone, notifier } = setUp();
  show('a', { ...asks('p1'), muted: true });
  show('b', asks('p2'));
  await pass(MINUTE);
  notifier.snoozed('b');
  show('b', { ...asks('p2'), snoozed_until: new Date(Date.now() + 60 * MINUTE).toISOString() });
  await pass(60 * MINUTE - 1);
  expect(phone.heard).toEqual(['question b']);
  await pass(1);
  expect(phone.heard).toEqual(['question b', 'question b']);
});

test("quiet hours run by the device's clock, over midnight, and what waits comes after them", async () => {
  const { show, listen } = setUp();
  const quiet = { from: '20:00', to: '00:30' };
  const tokyo = listen('tokyo', { quiet, timeZone: 'Asia/Tokyo' });
  const london = listen('london', { quiet, timeZone: 'Europe/London' });
  show('a', fails('Overloaded'));
  await pass(209 * MINUTE);
  expect([tokyo.heard, london.heard]).toEqual([[], ['error a']]);
  await pass(2 * MINUTE);
  expect(tokyo.heard).toEqual(['error a']);
});

test('a memory alert is told beside a question, and not again when it comes back', async () => {
  const { listen, show, phone } = setUp();
  const tablet = listen('tablet', { memory: false });
  const high = { kind: 'high', at: new Date().toISOString() };
  for (const memory_alert of [high, undefined, high]) {
    show('a', { ...asks('p1'), memory_alert });
    await pass(MINUTE);
  }
  expect([phone.heard, tablet.heard]).toEqual([['question a', 'memory a'], ['question a']]);
  show('a', { ...asks('p1'), memory_alert: { kind: 'killed', at: new Date().toISOString() } });
  await pass(MINUTE);
  expect(phone.heard).toEqual(['question a', 'memory a', 'memory a']);
});
