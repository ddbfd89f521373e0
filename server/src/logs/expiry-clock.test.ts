import { expect, onTestFinished, test, vi } from 'vitest';
import { ExpiryClock } from './expiry-clock.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

test('a jump forward is believed only after a day, and one backward at once', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const warnings = [];
  const clock = new ExpiryClock((message) => warnings.push(message));
  const daysBehind = () => Math.round((Date.now() - clock.now()) / DAY_MS);

  vi.setSystemTime(Date.now() + 400 * DAY_MS);
  expect([daysBehind(), daysBehind(), warnings]).toEqual([
    400,
    400,
    [expect.stringContaining('9600 h ahead')],
  ]);
  vi.advanceTimersByTime(DAY_MS + 1);
  expect(daysBehind()).toBe(0);
  vi.setSystemTime(Date.now() - 400 * DAY_MS);
  expect(daysBehind()).toBe(0);
});
