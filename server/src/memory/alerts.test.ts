import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Database, IN_MEMORY } from '../store/database.ts';
import { Alerts } from './alerts.ts';

const MB = 1024 * 1024;

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const open = (limit = 100, database = new Database(IN_MEMORY)) =>
  new Alerts(database, limit * MB, expect.unreachable);

/** A round a minute. `!` is a new alert, `x` one that stands, and `.` none. */
function follow(alerts, sizes) {
  const marks = sizes.map((size) => {
    vi.advanceTimersByTime(60_000);
    if (alerts.measured('a', size * MB)) return '!';
    return alerts.of('a') ? 'x' : '.';
  });
  return marks.join('');
}

test.for([
  ['a single spike is no alert', [50, 200, 50, 200, 50], '.....'],
  ['hovering at the limit is one alert', [101, 101, 99, 101, 85, 101, 79], '.!xxxx.'],
  ['coming back soon is no news', [200, 200, 10, 200, 200], '.!..x'],
  ['coming back after half an hour is', [200, 200, ...Array(31).fill(10), 200, 200], `.!${'.'.repeat(32)}!`],
])('%s', ([, sizes, marks]) => {
  expect(follow(open(), sizes)).toBe(marks);
});

test('a dismissed alert stays away, over a restart too', () => {
  const database = new Database(IN_MEMORY);
  const alerts = open(100, database);
  follow(alerts, [200, 200]);
  alerts.dismiss('a');
  expect(follow(open(100, database), [300, 300, 10, 300, 300])).toBe('.....');
});

test('a limit of 0 raises no alert, and ends one that stood', () => {
  const database = new Database(IN_MEMORY);
  follow(open(100, database), [200, 200]);
  expect(follow(open(0, database), [200, 200, 200])).toBe('...');
});

test('a kill stays when the memory is free again', () => {
  const alerts = open();
  follow(alerts, [200, 200]);
  alerts.killed({ uid: 'a', isCertain: false, name: 'node', bytes: 4300 * MB });
  follow(alerts, Array(40).fill(0));
  expect(alerts.of('a').text).toBe('node was probably killed at 4.2 GB: out of memory.');
});
