import type { Cursor, Line, Row, Screen } from '../../terminal/screen.ts';
import { withoutChrome } from './chrome.ts';
import { cellWidth } from './wrapping.ts';

/** A row with the sides of its boxes turned into spaces, so that offsets and styles still agree. */
export interface LayoutRow extends Line {
  readonly y: number;
  /** Where the text starts; -1 on a blank row. */
  readonly indent: number;
  /** Set on a row that is only a horizontal line, perhaps with a title in it. */
  readonly rule?: 'solid' | 'dashed' | 'box-top' | 'box-bottom';
  /** How many boxes it is inside. */
  readonly depth: number;
  /** The column of a heavy bar that runs down its left side, in place of a box. */
  readonly bar?: number;
  /** Where the innermost side or bar stands, whose background is that of the dialog. */
  readonly side?: number;
}

/** A screen as a program that draws dialogs laid it out. */
export interface Layout {
  readonly cols: number;
  readonly height: number;
  /** Up to the last row that has text. */
  readonly rows: readonly LayoutRow[];
  readonly cursor: Cursor;
}

const SIDES = '│┃║▌';
const BARS = '┃▌';
const SHORTEST_RULE = 8;
const RULE_START = /^[─━▔═╌┄╭┌╔╰└╚├▄▀]/;

export function layOut(whole: Screen): Layout {
  const screen = withoutChrome(whole);
  const end = screen.rows.findLastIndex((row) => row.text !== '') + 1;
  const rows = screen.rows.slice(0, end).map((row, y) => layOutRow(row, y, screen.cols));
  return { cols: screen.cols, height: screen.rows.length, rows, cursor: screen.cursor };
}

export function isBlank(row: LayoutRow | undefined): boolean {
  return row === undefined || row.indent < 0;
}

/** The nearest row above `y` that has text. */
export function rowAbove(layout: Layout, y: number): LayoutRow | undefined {
  return layout.rows.findLast((row) => row.y < y && !isBlank(row));
}

/** Splits rows at blank rows and rules. */
export function paragraphs(rows: readonly LayoutRow[]): LayoutRow[][] {
  const found: LayoutRow[][] = [[]];
  for (const row of rows) {
    if (isBlank(row) || row.rule) found.push([]);
    else found.at(-1)?.push(row);
  }
  return found.filter((paragraph) => paragraph.length > 0);
}

/** The column where text in this row would wrap: programs keep as much margin on the right as on the left. */
export function wrapWidth(layout: Layout, row: LayoutRow, margin: number): number {
  return layout.cols - Math.max(row.depth * 2, Math.min(margin, 2), row.bar === undefined ? 0 : row.bar + 3);
}

function layOutRow(row: Row, y: number, cols: number): LayoutRow {
  let { text } = row;
  let indent = text.search(/\S/);
  let depth = 0;
  let bar: number | undefined;
  let innermost: number | undefined;
  while (indent >= 0 && bar === undefined && SIDES.includes(text.charAt(indent))) {
    const side = text.charAt(indent);
    const closed = text.length - 1 > indent && text.endsWith(side);
    if (!closed && depth === 0 && BARS.includes(side)) bar = indent;
    // A thin bar on the left alone is a frame at the screen's edge, and a quotation anywhere else.
    else if (!closed && (indent > 0 || depth > 0)) break;
    innermost = indent;
    text = (' '.repeat(indent + 1) + text.slice(indent + 1, closed ? -1 : undefined)).trimEnd();
    indent = text.search(/\S/);
    if (closed) depth++;
  }
  return { y, text, runs: row.runs, indent, depth, bar, side: innermost, rule: ruleOf(text, indent, cols) };
}

function ruleOf(text: string, indent: number, cols: number): LayoutRow['rule'] {
  if (indent < 0 || !RULE_START.test(text.charAt(indent))) return undefined;
  const line = text.slice(indent);
  if (line.length < SHORTEST_RULE) return undefined;
  if (/^[╭┌╔].*[─═][╮┐╗]$/.test(line)) return 'box-top';
  if (/^[╰└╚][─═].*[╯┘╝]$/.test(line)) return 'box-bottom';
  if (/^├─+┤$/.test(line)) return 'solid';
  if (cellWidth(line) < cols * 0.6) return undefined;
  if (/^[╌┄]+$/.test(line)) return 'dashed';
  return /^[─━▔═]{2}.*[─━▔═]$|^(?:▄+|▀+)$/.test(line) ? 'solid' : undefined;
}
