import { afterEach, expect, test, vi } from 'vitest';
import { LimitView } from './limit-view.ts';
import { resetTime } from './reset-time.ts';

const SEEN = '2026-12-25T15:02:30Z';

afterEach(() => vi.unstubAllEnvs());

function read(words, seen = SEEN) {
  vi.stubEnv('TZ', 'America/New_York');
  const time = resetTime(words, Date.parse(seen));
  return time && new Date(time).toISOString().replace('.000Z', '');
}

test.each([
  ["You've hit your limit · resets 5pm (Europe/Berlin)", '2026-12-25T16:00:00'],
  ["You've hit your session limit · resets 3pm (Europe/Berlin)", '2026-12-26T14:00:00'],
  ['5-hour limit reached ∙ resets 12:30am (Asia/Kolkata)', '2026-12-25T19:00:00'],
  ['Claude usage limit reached. Your limit will reset at 9pm (UTC).', '2026-12-25T21:00:00'],
  ['Weekly limit reached · resets Dec 27 at 5pm', '2026-12-27T22:00:00'],
  ["You've hit your weekly limit · resets Jan 1, 9am (Etc/GMT+3)", '2027-01-01T12:00:00'],
  ["You've hit your weekly limit · resets Mon 12:00am", '2026-12-28T05:00:00'],
  ['You’ve hit your usage limit. Upgrade to Pro or try again at 5:02 PM.', '2026-12-25T22:02:00'],
  ['Try again at 10:02 AM.', '2026-12-25T15:02:00'],
  ['or try\n  again at Dec 27th, 2026 5:04 PM.', '2026-12-27T22:04:00'],
  ['or try again in 2 hours 3 minutes.', '2026-12-25T17:05:30'],
  ['or try again in 4 days 3 hours 1 minute.', '2026-12-29T18:03:30'],
  ['or try again in less than a minute.', '2026-12-25T15:03:30'],
  ['Access resets at 5:04\u202fPM GMT+1.', '2026-12-25T16:04:00'],
  ['Access resets at 9:04 PM GMT+5:30.', '2026-12-25T15:34:00'],
  ['Access resets at 8:04 AM PST.', '2026-12-25T16:04:00'],
  ['Your quota will reset after 2h3m4s.', '2026-12-25T17:05:34'],
  ['Your quota will reset after 2 hours.', '2026-12-25T17:02:30'],
  ['Usage limit reached. It will reset in 3 days. To continue', '2026-12-28T15:02:30'],
  ['You have hit your usage limit. Try again later.', undefined],
  ['Try again tomorrow.', undefined],
  ['resets 3pm (Mars/Olympus)', undefined],
  ['At 5pm you hit your limit', undefined],
])('%s', (words, time) => expect(read(words)).toBe(time));

test('a time across a change of the clocks has the offset of its own day', () => {
  expect(read('resets 9am (Europe/Berlin)', '2027-03-27T20:00:00Z')).toBe('2027-03-28T07:00:00');
});

test("the time in a limit's dialog holds for the error that follows it, in that turn only", () => {
  const view = new LimitView({ get: () => undefined });
  const pane = { uid: 'u', agent: 'gemini', turn_id: 't1', since: SEEN };
  const failed = { ...pane, usage_limit: { text: 'You have exhausted your daily quota on this model.' } };
  view.decorate({
    ...pane,
    prompt: 'Usage limit reached for Pro.',
    context: 'Access resets at 5:04 PM GMT+1.',
  });
  expect(view.decorate(failed).usage_limit.resets_at).toBe('2026-12-25T16:04:00.000Z');
  expect(view.decorate({ ...failed, turn_id: 't2' }).usage_limit.resets_at).toBeUndefined();
});
