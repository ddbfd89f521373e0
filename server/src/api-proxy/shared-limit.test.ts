import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readLimitHeaders } from './limit-headers.ts';
import { SharedLimit } from './shared-limit.ts';

beforeEach(() => void vi.useFakeTimers({ now: new Date('2026-05-01T12:00:00Z') }));
afterEach(() => void vi.useRealTimers());

/** Each entry is `waiting`, then the call's ticket or the reason of its refusal. */
function queue(limit, count, signal = new AbortController().signal) {
  const states = Array(count).fill('waiting');
  for (const index of states.keys()) {
    limit.admit(signal).then(
      (ticket) => states.splice(index, 1, ticket),
      (error) => states.splice(index, 1, error.reason ?? 'left'),
    );
  }
  return states;
}

const requests = (left, resetsInMs = 10_000) => ({ pauseMs: 0, requests: { size: 2, left, resetsInMs } });

test('calls go in order, as many at each reset as the limit allows', async () => {
  const limit = new SharedLimit();
  queue(limit, 1);
  limit.follow(1, requests(1));
  const states = queue(limit, 4);
  await vi.advanceTimersByTimeAsync(9999);
  expect(states).toEqual([2, 'waiting', 'waiting', 'waiting']);
  await vi.advanceTimersByTimeAsync(1);
  expect(states).toEqual([2, 3, 4, 'waiting']);
  // With no answer at all, the rest still get their turn.
  await vi.advanceTimersByTimeAsync(5000);
  expect(states).toEqual([2, 3, 4, 5]);
});

test('an answer counts the calls sent since its own, and an overtaken one changes nothing', async () => {
  const limit = new SharedLimit();
  queue(limit, 3);
  limit.follow(2, requests(1));
  limit.follow(1, requests(50));
  const states = queue(limit, 1);
  await vi.advanceTimersByTimeAsync(0);
  expect(states).toEqual(['waiting']);
});

test('a call that leaves gives up its place, and its timer', async () => {
  const limit = new SharedLimit();
  limit.follow(0, { pauseMs: 1000 });
  const leaving = new AbortController();
  const states = queue(limit, 1, leaving.signal);
  leaving.abort();
  await vi.advanceTimersByTimeAsync(0);
  expect([states, vi.getTimerCount()]).toEqual([['left'], 0]);
});

test('no call waits past two minutes', async () => {
  const limit = new SharedLimit();
  limit.follow(0, { pauseMs: 80_000 });
  const states = queue(limit, 1);
  await vi.advanceTimersByTimeAsync(70_000);
  limit.follow(0, { pauseMs: 80_000 });
  await vi.advanceTimersByTimeAsync(0);
  expect(states).toEqual(['rate_limited']);
});

test('a limit by the day is left to the provider', async () => {
  const limit = new SharedLimit();
  queue(limit, 1);
  limit.follow(1, requests(0, 3_600_000));
  const states = queue(limit, 1);
  await vi.advanceTimersByTimeAsync(0);
  expect(states).toEqual([2]);
});

const spent = (reset) => ({ 'x-ratelimit-remaining-tokens': '0', 'x-ratelimit-reset-tokens': reset });
const spentUntil = (reset) => ({
  'anthropic-ratelimit-output-tokens-remaining': '0',
  'anthropic-ratelimit-output-tokens-reset': reset,
});

test.for([
  [429, { 'retry-after': '3' }, 3000],
  [429, { 'retry-after': '3', 'retry-after-ms': '2500' }, 2500],
  [429, { 'retry-after': 'Fri, 01 May 2026 12:00:07 GMT' }, 7000],
  [429, { 'retry-after': '2', ...spent('50s') }, 2000],
  [429, {}, 0],
  [529, { 'retry-after': '3' }, 0],
  [200, spent('1m0.5s'), 60_500],
  [200, spent('20ms'), 20],
  [200, spent('soon'), 0],
  [200, { ...spent('6s'), 'x-ratelimit-remaining-tokens': '-1' }, 0],
  [200, spentUntil('2026-05-01T12:00:09Z'), 9000],
  [200, { ...spentUntil('2026-05-01T11:00:09Z'), date: 'Fri, 01 May 2026 11:00:00 GMT' }, 9000],
])('%i with %j pauses for %i ms', ([status, headers, pauseMs]) => {
  expect(readLimitHeaders(status, headers)).toEqual({ pauseMs });
});
