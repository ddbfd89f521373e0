import type { Row, Screen } from '../../terminal/screen.ts';
import { columnAt, cropRow, indexAt } from './columns.ts';
import { backgroundAt, styleAt } from './styles.ts';

/** Columns from `left` up to `right`, and rows with both ends included. */
interface Area {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

const BLANK_ROW: Row = { text: '', runs: [], wrapped: false };
const CLOSE_HINT = /\S( {2,})esc(?= |$)/;
const BOX_TOP = /[╭┌╔][^╭┌╔╮┐╗]{14,}[╮┐╗]/g;
const LEAST_BOX_ROWS = 4;

/**
 * A dialog that a full-screen program draws over its other content, as a screen of its own. Its rows keep
 * their numbers, and all others are blank.
 */
export function findOverlay(screen: Screen): Screen | undefined {
  const area = screen.alternate ? (findTintedArea(screen) ?? findFloatingBox(screen)) : undefined;
  if (!area) return undefined;
  const { left, right, top, bottom } = area;
  const rows = screen.rows.map((row, y) => (y < top || y > bottom ? BLANK_ROW : cropRow(row, left, right)));
  const { x, y, visible } = screen.cursor;
  const isInside = y >= top && y <= bottom && x >= left && x < right;
  const index = isInside ? indexAt(rows[y]?.text ?? '', x - left) : 0;
  const cursor = { x: Math.max(0, x - left), y, index, visible: visible && isInside };
  return { ...screen, cols: right - left, rows, cursor };
}

/** No border, only a background, under a bold title that has "esc" at its far end. */
function findTintedArea({ rows }: Screen): Area | undefined {
  for (const [top, row] of rows.entries()) {
    const hint = CLOSE_HINT.exec(row.text);
    const tint = hint && backgroundAt(row, hint.index);
    if (!hint || tint === undefined || !styleAt(row, hint.index)?.bold) continue;
    let start = hint.index;
    while (start > 0 && backgroundAt(row, start - 1) === tint) start--;
    const [left, right] = [columnAt(row.text, start), columnAt(row.text, hint.index + hint[0].length) + 1];

    const isOutside = (below: Row): boolean => {
      const index = indexAt(below.text, left);
      return index < below.text.length && backgroundAt(below, index) !== tint;
    };
    const end = rows.findIndex((below, y) => y > top && isOutside(below));
    return { left, right, top, bottom: (end < 0 ? rows.length : end) - 1 };
  }
  return undefined;
}

/** The tallest whole box that stands clear of the left edge. */
function findFloatingBox({ rows }: Screen): Area | undefined {
  const charAt = (y: number, column: number): string => {
    const text = rows[y]?.text ?? '';
    return text.charAt(indexAt(text, column)) || ' ';
  };
  let tallest: Area | undefined;
  for (const [top, { text }] of rows.entries()) {
    for (const { 0: edge, index } of text.matchAll(BOX_TOP)) {
      const [left, right] = [columnAt(text, index), columnAt(text, index + edge.length)];
      let bottom = top + 1;
      while ('│┃║├╟'.includes(charAt(bottom, left))) bottom++;
      const isWhole = '╰└╚'.includes(charAt(bottom, left)) && '╯┘╝'.includes(charAt(bottom, right - 1));
      const least = tallest ? tallest.bottom - tallest.top + 1 : LEAST_BOX_ROWS;
      if (isWhole && bottom - top >= least) tallest = { left, right, top, bottom };
    }
  }
  return tallest && tallest.left > 1 ? tallest : undefined;
}
