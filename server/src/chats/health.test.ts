import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ChatFault, outage, rateLimit } from './end.ts';
import { Health } from './health.ts';

const MINUTE = 60_000;

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function setUp() {
  const warn = vi.fn();
  const health = new Health(() => {}, warn);
  return { health, warn, kinds: () => health.faults.map(({ kind }) => kind) };
}

test('one outage is one fault and one line of log, and ends with the next connection', () => {
  const { health, warn, kinds } = setUp();
  for (const side of ['listening', 'sending', 'listening']) health.fail(side, outage('Slack', side));
  expect([kinds(), warn.mock.calls.length]).toEqual([['outage'], 1]);
  health.reconnected();
  expect(kinds()).toEqual([]);
});

test('a second poller outlasts the polls that work, and a 429 does not show for ever', () => {
  const { health, kinds } = setUp();
  health.fail('listening', new ChatFault('conflict', 'A rival.', ''));
  health.fail('sending', rateLimit('Telegram', 5));
  health.reconnected();
  vi.advanceTimersByTime(MINUTE);
  expect(kinds()).toEqual(['conflict', 'rate_limit']);
  vi.advanceTimersByTime(10 * MINUTE);
  expect(kinds()).toEqual([]);
});

test('a blocked bot shows until a message arrives', () => {
  const { health, kinds } = setUp();
  health.fail('sending', rateLimit('Telegram', 5));
  health.fail('sending', new ChatFault('chat', 'Blocked.', ''));
  vi.advanceTimersByTime(60 * MINUTE);
  expect(kinds()).toEqual(['chat']);
});
