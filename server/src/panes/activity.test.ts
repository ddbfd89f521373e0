import { expect, test } from 'vitest';
import { type Activity, advance, statusOf } from './activity.ts';

/** Gives, for each reading, the number of its turn and what the user is shown. */
function follow(...readings) {
  const turns = [];
  let activity: Activity | undefined;
  return readings.map((given, now) => {
    const reading = {
      agent: 'claude',
      summary: '',
      ...(typeof given === 'string' ? { status: given } : given),
    };
    activity = advance(activity, reading, now);
    if (!turns.includes(activity.turnId)) turns.push(activity.turnId);
    const { status, detail } = statusOf(activity, reading);
    return `${turns.length} ${detail ?? status}`;
  });
}

test('a turn lasts through its questions, and ends unseen', () => {
  expect(follow('idle', 'running', 'waiting_input', 'running', 'idle', 'running')).toEqual([
    '1 idle',
    '2 running',
    '2 waiting_input',
    '2 running',
    '2 complete',
    '3 running',
  ]);
});

test('a picker opened at the composer is no turn', () => {
  expect(follow('idle', 'waiting_input', 'idle')).toEqual(['1 idle', '1 waiting_input', '1 idle']);
});

test('a turn too short to be seen running shows by its message', () => {
  const idle = (lastMessage) => ({ status: 'idle', lastMessage });
  expect(follow(idle('a'), idle(undefined), idle('a'), idle('b'))).toEqual([
    '1 idle',
    '1 idle',
    '1 idle',
    '2 complete',
  ]);
});

test("an agent's start is no turn, but one found at work is in one", () => {
  const known = (status, more) => ({ status, interruptKeys: ['Escape'], ...more });
  const ready = known('idle', { composer: {} });
  const start = [known('running'), known('waiting_input'), known('running'), ready];
  expect(follow(...start)).toEqual(['1 running', '1 waiting_input', '1 running', '1 idle']);
  expect(follow(known('running', { composer: {} }), known('running'), ready).at(-1)).toBe('1 complete');
});

test('an ordinary program has no turns to finish', () => {
  const plain = (status) => ({ agent: null, status });
  expect(follow(plain('idle'), plain('running'), plain('idle'))).toEqual(['1 idle', '1 running', '1 idle']);
});

test('an error that was seen stays quiet while it is on screen', () => {
  const reading = { agent: 'claude', status: 'error', summary: '' };
  const failed = advance(undefined, reading, 0);
  expect(statusOf(failed, reading).status).toBe('error');
  expect(statusOf(advance({ ...failed, unseen: false }, reading, 1), reading).status).toBe('idle');
});
