import { expect, test } from 'vitest';
import { Database, IN_MEMORY } from '../store/database.ts';
import { LogStore } from './log-store.ts';

const numbered = (from, count) => Array.from({ length: count }, (_, n) => `line ${from + n}`.padEnd(99, '.'));
const open = (maxBytes = 1e9) => new LogStore(new Database(IN_MEMORY), maxBytes);
const add = (store, uid, lines, gaps = []) => store.append(uid, { lines, gaps }, null);

test('any range reads back, across chunks and with blank lines', () => {
  const store = open();
  const lines = ['', ...numbered(1, 2000), '', ''];
  for (const part of [lines.slice(0, 1), lines.slice(1, 1500), lines.slice(1500)]) add(store, 'a', part);
  for (const [from, to] of [
    [0, 2003],
    [0, 1],
    [327, 329],
    [1499, 1501],
    [2001, 2003],
    [5, 5],
  ]) {
    for (const keep of ['first', 'last'])
      expect(store.read('a', from, to, keep)).toEqual(lines.slice(from, to));
  }
});

test('a read of very long lines is cut short at the far end', () => {
  const store = open();
  const lines = numbered(0, 200).map((line) => line.padEnd(60_000, '.'));
  add(store, 'a', lines);
  const [first, last] = [store.read('a', 0, 200), store.read('a', 0, 200, 'last')];
  expect(first.length).toBeLessThan(100);
  expect([first[0], last.at(-1)]).toEqual([lines[0], lines[199]]);
});

test('a full log drops its oldest lines and their gaps, and keeps its numbers', () => {
  const store = open(200_000);
  add(store, 'a', numbered(0, 10_000), [
    { before: 5, reason: 'old' },
    { before: 9999, reason: 'new' },
  ]);
  const { first, end, bytes } = store.extent('a');
  expect(end).toBe(10_000);
  expect(bytes).toBeLessThanOrEqual(200_000);
  expect(store.read('a', first, end)).toEqual(numbered(first, end - first));
  expect(store.gaps('a', 0, end)).toEqual([{ before: 9999, reason: 'new' }]);
});

test('over the total, the oldest lines go first, whichever pane has them', () => {
  const store = open();
  add(store, 'old', numbered(0, 3000));
  add(store, 'new', numbered(0, 3000));
  while (!store.expire(0, 400_000));
  expect(store.extent('old').first).toBeGreaterThan(2000);
  expect(store.extent('new').first).toBe(0);
});
