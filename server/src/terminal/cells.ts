import { trimLine } from './lines.ts';
import type { Row, Run, Screen } from './screen.ts';
import { styleOf } from './style.ts';
import type { Xterm, XtermBuffer, XtermLine } from './xterm.ts';

// The layout of xterm.js's content word.
const CELL_WORDS = 3;
const CODE_POINT = 0x1fffff;
const COMBINED = 0x200000;
const WIDTH_SHIFT = 22;
const SPACE = 0x20;
const EMPTY_CELL = 1 << WIDTH_SHIFT;
/** In the background word. It points to data beside the cells. */
const HAS_EXTENDED_STYLE = 0x10000000;

const BLANK_ROW: Row = { text: '', runs: [], wrapped: false };

/** `exact` keeps the spaces at the end of every row. */
export function readScreen(xterm: Xterm, buffer: XtermBuffer = xterm.active, { exact = false } = {}): Screen {
  const { cols, rows } = xterm.terminal;
  const { x, y } = buffer;
  const cursorLine = buffer.lines.get(buffer.ybase + y);
  return {
    cols,
    rows: Array.from({ length: rows }, (_, row) => readRow(buffer, buffer.ybase + row, exact || undefined)),
    cursor: {
      x,
      y,
      index: cursorLine ? readCells(cursorLine, x).text.length : x,
      visible: xterm.cursorVisible,
    },
    alternate: buffer !== xterm.normal,
  };
}

/** `continued` says whether the next row goes on with this one, which makes its last spaces matter. */
export function readRow(buffer: XtermBuffer, index: number, continued = continues(buffer, index)): Row {
  const line = buffer.lines.get(index);
  if (!line) return BLANK_ROW;
  const row = readCells(line, line.getTrimmedLength());
  return continued ? row : { ...trimLine(row), wrapped: row.wrapped };
}

export function continues(buffer: XtermBuffer, index: number): boolean {
  return index + 1 < buffer.lines.length && buffer.lines.get(index + 1)?.isWrapped === true;
}

/** A number for each row that changes with its cells. Far cheaper than reading them. */
export function markRows(buffer: XtermBuffer, rows: number): number[] {
  const marks: number[] = [];
  for (let row = 0; row < rows; row++) {
    const line = buffer.lines.get(buffer.ybase + row);
    marks.push(line ? markCells(line._data) : 0);
  }
  return marks;
}

function markCells(cells: Uint32Array): number {
  let mark = 0;
  for (let at = 0; at < cells.length; at += CELL_WORDS) {
    const cell = (cells[at] ?? 0) ^ ((cells[at + 1] ?? 0) << 3) ^ ((cells[at + 2] ?? 0) << 5);
    mark = (Math.imul(mark, 31) + cell) | 0;
  }
  return mark;
}

/** A stretch of a row that holds no character, not even a space, and its colours. */
export type Blank = [y: number, start: number, end: number, foreground: number, background: number];

/** The empty cells that a picture gets wrong: it has spaces for those within a row, and no colour after it. */
export function readBlanks(buffer: XtermBuffer, cols: number): Blank[] {
  const blanks: Blank[] = [];
  for (let y = 0; y < buffer.lines.length; y++) {
    const line = buffer.lines.get(y);
    const length = line?.getTrimmedLength() ?? 0;
    for (let x = 0; line && x < cols; x++) {
      const at = x * CELL_WORDS;
      const foreground = line._data[at + 1] ?? 0;
      const background = line._data[at + 2] ?? 0;
      if (line._data[at] !== EMPTY_CELL || (x >= length && foreground === 0 && background === 0)) continue;
      const last = blanks.at(-1);
      if (last?.[0] === y && last[2] === x && last[3] === foreground && last[4] === background) last[2]++;
      else blanks.push([y, x, x + 1, foreground, background]);
    }
  }
  return blanks;
}

export function writeBlanks(buffer: XtermBuffer, blanks: readonly Blank[]): void {
  for (const [y, start, end, foreground, background] of blanks) {
    const cell = [EMPTY_CELL, foreground, background & ~HAS_EXTENDED_STYLE];
    for (let x = start; x < end; x++) buffer.lines.get(y)?._data.set(cell, x * CELL_WORDS);
  }
}

/** The hot loop of a burst. */
function readCells(line: XtermLine, end: number): Row {
  const cells = line._data;
  const codes: number[] = [];
  const runs: Run[] = [];
  let foreground = 0;
  let background = 0;
  let runStart = 0;

  const closeRun = (): void => {
    if (foreground !== 0 || background !== 0) addRun(runs, runStart, codes.length, foreground, background);
    runStart = codes.length;
  };

  for (let column = 0; column < end; ) {
    const at = column * CELL_WORDS;
    const content = cells[at] ?? 0;
    if (cells[at + 1] !== foreground || cells[at + 2] !== background) {
      closeRun();
      foreground = cells[at + 1] ?? 0;
      background = cells[at + 2] ?? 0;
    }
    const codePoint = content & CODE_POINT;
    if (content & COMBINED) pushText(codes, line._combined[column] ?? '');
    else if (codePoint > 0xffff) pushText(codes, String.fromCodePoint(codePoint));
    else codes.push(codePoint || SPACE);
    column += content >>> WIDTH_SHIFT || 1;
  }
  closeRun();
  return { text: String.fromCharCode(...codes), runs, wrapped: line.isWrapped };
}

/** More marks on one letter than this are noise, and would make a row as long as the output. */
const MAX_CELL_LENGTH = 32;

function pushText(codes: number[], text: string): void {
  const length = Math.min(text.length, MAX_CELL_LENGTH);
  for (let index = 0; index < length; index++) codes.push(text.charCodeAt(index));
}

function addRun(runs: Run[], start: number, end: number, foreground: number, background: number): void {
  const style = styleOf(foreground, background);
  if (end === start || style.sgr === '') return;
  const last = runs.at(-1);
  if (last?.style === style && last.end === start) runs[runs.length - 1] = { start: last.start, end, style };
  else runs.push({ start, end, style });
}
