import { expect, test, vi } from 'vitest';
import { Database, IN_MEMORY } from '../store/database.ts';
import { MAX_LENGTH, MAX_REPLIES } from './check.ts';
import { QuickReplyStore } from './store.ts';

const DEFAULTS = ['continue', 'run the tests'];
const numbered = (length) => Array.from({ length }, (_, index) => `reply ${index}`);

function open() {
  const changed = vi.fn();
  return { store: new QuickReplyStore(new Database(IN_MEMORY), changed), changed };
}

test('an emptied list does not bring the defaults back', () => {
  const { store } = open();
  expect(store.list()).toEqual(DEFAULTS);
  store.replace({ replies: [] });
  expect(store.list()).toEqual([]);
});

test('a list at the limits is kept in order, and trimmed', () => {
  const { store } = open();
  const rest = ['👩‍💻 ship it!', '🙂'.repeat(MAX_LENGTH), ...numbered(MAX_REPLIES - 3)];
  store.replace({ replies: [' go on\n', ...rest] });
  expect(store.list()).toEqual(['go on', ...rest]);
});

test.for([
  [numbered(MAX_REPLIES + 1), /room for 12/],
  [['a', 'x'.repeat(MAX_LENGTH + 1)], /2 is longer than 200/],
  [[' '], /1 is blank/],
  [['\u200b'], /1 is blank/],
  [['a', 'a '], /2 is in the list twice/],
  [['\u00e9', 'e\u0301'], /2 is in the list twice/],
  [['a\nb'], /control character/],
  [['a\u001b[A'], /control character/],
  [['a\u202eb'], /control character/],
  [['!ls'], /shell/],
  [[' \u200b !ls'], /shell/],
])('%j is refused, and changes nothing', ([replies, message]) => {
  const { store, changed } = open();
  expect(() => store.replace({ replies })).toThrow(message);
  expect(store.list()).toEqual(DEFAULTS);
  expect(changed).not.toHaveBeenCalled();
});

test('an edit of an outdated list is refused, but a repeated one is not', () => {
  const { store, changed } = open();
  const first = { replies: ['first'], previous: DEFAULTS };
  store.replace(first);
  expect(store.replace(first)).toEqual(['first']);
  expect(() => store.replace({ replies: ['second'], previous: DEFAULTS })).toThrow(/another device/);
  expect(store.list()).toEqual(['first']);
  expect(changed).toHaveBeenCalledOnce();
});
