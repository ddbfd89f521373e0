import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY_MS, Days } from './days.ts';
import { call, openBook } from './test-support.ts';

test('each kind of token has its own price', async () => {
  const { book, total } = openBook();
  await book.add([call('a', { cacheRead: 10_000, cacheWrite: 3000, cacheWriteHour: 1000 })]);
  // 1,000 at $3, 100 at $15, 10,000 at $0.30, 2,000 at $3.75 and 1,000 at $6.
  expect(total()).toEqual({ calls: 1, tokens: 14_100, cost: 0.021 });
});

test('an unknown model has tokens and no price, until the user gives one', async () => {
  const { book, database } = openBook();
  await book.add([call('a', { model: 'Own-Model-2026-01-31', uid: 'p' })]);
  await book.reprice();
  expect(book.totals.of('uid', 'p')).toEqual({ tokens: 1100, cost: null, unpriced_tokens: 1100 });
  await book.add([call('b', { uid: 'p' })]);
  expect(book.totals.of('uid', 'p')).toEqual({ tokens: 2200, cost: 0.0045, unpriced_tokens: 1100 });

  const later = openBook({ prices: { 'own-model': { input: 1, output: 10 } } }, { database }).book;
  await later.reprice();
  expect(later.totals.of('uid', 'p')).toEqual({ tokens: 2200, cost: 0.0065, unpriced_tokens: 0 });
});

test("a model is priced behind a provider of the user's own naming", async () => {
  const { book, total } = openBook();
  await book.add([call('a', { provider: 'office-gateway' })]);
  expect(total()?.cost).toBe(0.0045);
});

test.for([
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 0.00495],
  ['bedrock/global.anthropic.claude-sonnet-4-5-20250929-v1:0', 0.0045],
  ['anthropic/claude-sonnet-4.5', 0.0045],
  ['openrouter/anthropic/claude-sonnet-4.5', 0.0045],
  ['anthropic/claude-sonnet-4-5-20250929', 0.0045],
  ['ollama/claude-sonnet-4-5', null],
  ['anthropic/unheard-of', null],
] as const)("under a gateway's name, %s costs %s", async ([model, cost]) => {
  const { book } = openBook();
  await book.add([call('a', { model, uid: 'p' })]);
  expect(book.totals.of('uid', 'p')?.cost).toBe(cost);
});

test('whatever the order and the repeats, a call counts once, at its largest', async () => {
  const sighting = fc.record({
    id: fc.constantFrom('a', 'b', 'c'),
    witness: fc.constantFrom('proxy', 'transcript'),
    output: fc.integer({ min: 1, max: 500 }),
    uid: fc.constantFrom('', 'p', 'q'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(sighting), async (sightings) => {
      const { book, total } = openBook();
      await book.add(sightings.map((one) => call(one.id, one)));
      const ids = [...new Set(sightings.map(({ id }) => id))];
      const largest = ids.map((id) =>
        Math.max(...sightings.filter((one) => one.id === id).map((one) => one.output)),
      );
      expect(total()).toMatchObject({
        calls: ids.length,
        tokens: largest.reduce((sum, output) => sum + 1000 + output, 0),
      });
    }),
    { numRuns: 40 },
  );
});

test("calls without the provider's id are paired with the proxy's, one to one, in any order", async () => {
  const all = [0, 1, 2].flatMap((n) => [
    call(`resp_${n}`, { witness: 'proxy' }),
    call(`own:${n}`, { witness: 'nameless' }),
  ]);
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray([...all, ...all], { minLength: 12 }), async (sightings) => {
      const { book, rows } = openBook();
      await book.add(sightings);
      expect(rows().map(({ witness }) => witness)).toEqual(['both', 'both', 'both']);
    }),
    { numRuns: 40 },
  );
});

test('calls that differ in their counts, or by an hour, are not paired', async () => {
  const { book, total } = openBook();
  await book.add([
    call('resp', { witness: 'proxy' }),
    call('own:1', { witness: 'nameless', output: 101 }),
    call('own:2', { witness: 'nameless', at: Date.now() - 3_600_000 }),
    call('msg'),
  ]);
  expect(total()?.calls).toBe(4);
});

test('the two witnesses each add what they know', async () => {
  const { book, rows } = openBook();
  await book.add([
    call('own:1', { witness: 'nameless', session: 's', folder: '/web', agent: 'codex' }),
    call('resp', { witness: 'proxy', input: 400, cacheWrite: 600, uid: 'p', session: 'other' }),
  ]);
  expect(rows()).toMatchObject([
    { session: 's', folder: '/web', agent: 'codex', uid: 'p', input: 400, cache_write: 600 },
  ]);
});

test('a pane takes only the calls since its agent began, and none of another pane', async () => {
  const { book } = openBook();
  const now = Date.now();
  const many = Array.from({ length: 250 }, (_, n) => call(`new ${n}`, { session: 's' }));
  await book.add([
    call('old', { session: 's', at: now - 5000 }),
    call('taken', { session: 's', uid: 'q' }),
    ...many,
  ]);
  await book.claim('p', 's', now - 1000);
  expect(['p', 'q'].map((uid) => book.totals.of('uid', uid)?.tokens)).toEqual([250 * 1100, 1100]);
});

test('damaged counts and times spoil no total', async () => {
  const { book, total } = openBook();
  await book.add([
    call('a', { input: -5, cacheRead: Number.NaN, cacheWrite: 1e300, cacheWriteHour: 7 }),
    call('b', { at: Number.NaN }),
    call('c', { input: 0, output: 0 }),
    call('', {}),
  ]);
  expect(total()).toEqual({ calls: 1, tokens: 100, cost: 0.0015 });
});

test('calls that were let go stay in the totals, and do not count again', async () => {
  const kept = { days: 90, calls: 3 };
  const calls = [5, 4, 3, 2, 1].map((age) => call(`c${age}`, { at: Date.now() - age * DAY_MS }));
  const first = openBook({}, { kept });
  await first.book.add([call('too old', { at: Date.now() - 91 * DAY_MS }), ...calls]);
  await first.book.prune();
  const { book, rows, total } = openBook({}, { database: first.database, kept });
  await book.add(calls);
  expect([rows().map(({ id }) => id), total()?.calls]).toEqual([['c3', 'c2', 'c1'], 5]);
});

test("a day is the time zone's", () => {
  const time = Date.parse('2026-03-28T18:20:00Z');
  const zones = ['Pacific/Honolulu', 'Asia/Kolkata', 'Asia/Kathmandu'];
  expect(zones.map((zone) => new Days(zone).of(time))).toEqual(['2026-03-28', '2026-03-28', '2026-03-29']);
});
