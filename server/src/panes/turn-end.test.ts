import { afterEach, expect, test, vi } from 'vitest';
import { advance } from './activity.ts';
import { TurnEnd } from './turn-end.ts';

const reading = (status, more = {}) => ({ agent: 'codex', status, summary: '', lastMessage: 'one', ...more });

afterEach(() => vi.useRealTimers());

test('a message that shows before its spinner is no finished turn', () => {
  const turnEnd = new TurnEnd();
  const resting = advance(undefined, reading('idle'), 0);
  const shown = reading('idle', { lastMessage: 'two' });
  expect(turnEnd.withoutFlicker(shown, resting, 1500).status).toBe('running');
  turnEnd.isStill = true;
  expect(turnEnd.withoutFlicker(shown, resting, 1500).status).toBe('idle');
});

test('an answer that goes on growing keeps the turn open, and a ticking clock does not', () => {
  vi.useFakeTimers();
  const turnEnd = new TurnEnd();
  const working = advance(undefined, reading('running'), 0);
  const statuses = ['a', 'a b', 'a b c', 'a b c', 'a b c'].map((summary) => {
    vi.advanceTimersByTime(1000);
    return turnEnd.withoutFlicker(reading('idle', { summary }), working, 1500).status;
  });
  expect(statuses).toEqual(['running', 'running', 'running', 'running', 'idle']);
});
