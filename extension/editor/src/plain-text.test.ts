import { expect, test } from 'vitest';
import { rowsOf, withoutIcons, withoutLinks } from './plain-text.ts';

test("a pane's words draw no icon and make no link", () => {
  expect(withoutIcons('rm $(pwd) $(ls -a) \u202e')).toBe('rm \\$(pwd) $(ls -a) <U+202E>');
  expect(withoutLinks('[Yes](command:workbench.action.quit)')).toBe('[Yes] (command:workbench.action.quit)');
});

test.each(['word '.repeat(50), 'x'.repeat(200), '😀'.repeat(129), `a ${'b'.repeat(100)}; rm -rf x`])(
  'a long line is broken into rows, and loses nothing: %#',
  (line) => {
    const rows = rowsOf(line);
    expect(rows.join('')).toBe(line);
    expect(Math.max(...rows.map((row) => [...row].length))).toBeLessThanOrEqual(64);
  },
);
