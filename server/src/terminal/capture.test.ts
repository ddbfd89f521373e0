import { expect, test } from 'vitest';
import { parseLines, screenFromRows } from './capture.ts';
import { renderLine } from './lines.ts';

const cursor = { x: 0, y: 0, visible: true };

test('colour carries on from row to row', () => {
  const { rows } = screenFromRows({
    cols: 20,
    rows: ['a \x1b[1;38;5;153mb', 'c\x1b[0m d'],
    cursor,
    alternate: false,
  });
  expect(rows.map(renderLine)).toEqual(['a \x1b[1;38;5;153mb\x1b[0m', '\x1b[1;38;5;153mc\x1b[0m d']);
  expect(rows[0].runs[0].style).toMatchObject({ bold: true, dim: false, foreground: 153 });
  expect(rows[0].runs[0].style).toBe(rows[1].runs[0].style);
});

test("the cursor's index counts characters, not columns", () => {
  const screen = screenFromRows({
    cols: 20,
    rows: ['日本語: '],
    cursor: { ...cursor, x: 8 },
    alternate: false,
  });
  expect(screen.rows[0].text).toBe('日本語:');
  expect(screen.cursor.index).toBe(5);
});

test('a continued row keeps its last space', () => {
  const picture = { cols: 4, rows: ['abc ', 'de  '], wrapped: [false, true], cursor, alternate: false };
  expect(screenFromRows(picture).rows.map((row) => row.text)).toEqual(['abc ', 'de']);
});

test('line drawing and links read as text', () => {
  const rows = ['\x0elqk\x0f \x1b]8;;https://example.com\x1b\\here\x1b]8;;\x1b\\'];
  expect(screenFromRows({ cols: 20, rows, cursor, alternate: false }).rows[0].text).toBe('┌─┐ here');
});

test('lines of any length come back whole', () => {
  const lines = ['', 'x'.repeat(250), `\x1b[31m${'日本 '.repeat(200)}.\x1b[0m`, '\x1b[48;2;1;2;3mend\x1b[0m'];
  expect(parseLines(lines).map(renderLine)).toEqual(lines);
});
