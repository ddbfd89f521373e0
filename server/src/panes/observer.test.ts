import { expect, onTestFinished, test, vi } from 'vitest';
import { Observer } from './observer.ts';

/** Gives whether the model alone is trusted, some seconds after the source was asked. */
async function trustsModel(tty, { hasPrinted }) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const screen = { rows: [], cursor: { x: 0, y: 0 } };
  const sight = { job: '1', tty, screen, streamed: true };
  const feed = { facts: { title: '', command: 'node' }, inspect: async () => sight, drain: () => true };
  const rules = { read: () => ({ agent: null, status: 'running', summary: '' }) };
  const transcript = { screen: () => screen, redactScreen: () => screen, scrolled: 0 };
  const signals = { see() {}, rank: (reading) => reading };
  const observer = new Observer(feed, rules, transcript, { isOver: false }, signals, () => {});
  await observer.inspect();
  if (hasPrinted) observer.version++;
  vi.advanceTimersByTime(3000);
  return observer.look(sight);
}

test('line mode is checked again under a program that polls its terminal and prints on', async () => {
  const polling = { input: 'poll', canonical: true };
  expect(await trustsModel(polling, { hasPrinted: true })).toBe(false);
  expect(await trustsModel(polling, { hasPrinted: false })).toBe(true);
  expect(await trustsModel({ ...polling, canonical: false }, { hasPrinted: true })).toBe(true);
  expect(await trustsModel({ ...polling, input: 'none' }, { hasPrinted: true })).toBe(true);
});
