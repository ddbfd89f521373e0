import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { OWNER } from '../access/caller.ts';
import { Database, IN_MEMORY } from '../store/database.ts';
import { MAX_ANSWERS_AN_HOUR, MAX_RULES, RuleBook } from './rule-book.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const QUESTION = { agent: 'claude', source: 'local', folder: '/src', input_type: 'choice', prompt: 'Go?' };
const RULE = { ...QUESTION, subject: 'npm test', answer: 'Yes', mode: 'answer', countdown_s: 3 };

function bookWithRule(caller = OWNER) {
  const database = new Database(IN_MEMORY);
  const book = new RuleBook(database);
  book.add(RULE, caller);
  return { book, id: book.view().rules[0].id, reopen: () => new RuleBook(database) };
}

test('a rule that fires in a loop is paused until it is resumed, whatever restarts lie between', () => {
  const { id, reopen } = bookWithRule();
  for (let count = 0; count < MAX_ANSWERS_AN_HOUR; count++) {
    expect(reopen().view().rules[0].paused).toBeUndefined();
    reopen().countAnswer(id);
    vi.advanceTimersByTime(125_000);
  }
  vi.advanceTimersByTime(24 * 3_600_000);
  expect(reopen().view().rules[0].paused).toMatch(/20 times/);
  reopen().resume(id, OWNER);
  expect(reopen().view().rules[0].paused).toBeUndefined();
});

test('a rule that is used now and then is never paused', () => {
  const { book, id } = bookWithRule();
  for (let count = 0; count < 3 * MAX_ANSWERS_AN_HOUR; count++) {
    book.countAnswer(id);
    expect(book.view().rules[0].paused).toBeUndefined();
    vi.advanceTimersByTime(300_000);
  }
});

test("a revoked device's rule is paused", () => {
  const { book } = bookWithRule({ ...OWNER, device: { id: 'phone' } });
  book.pauseRevoked(() => true);
  expect(book.view().rules[0].paused).toBeUndefined();
  book.pauseRevoked(() => false);
  expect(book.view().rules[0].paused).toMatch(/revoked/);
});

test('a question has one rule, and the rules have a limit', () => {
  const { book } = bookWithRule();
  book.add({ ...RULE, answer: 'No' }, OWNER);
  expect(book.view()).toMatchObject({ enabled: false, rules: [{ answer: 'No' }] });
  for (let count = 1; count < MAX_RULES; count++) book.add({ ...RULE, subject: `make ${count}` }, OWNER);
  expect(() => book.add({ ...RULE, subject: 'make' }, OWNER)).toThrow(/100 rules/);
});
