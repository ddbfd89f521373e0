import type { Row, Screen } from '../../terminal/screen.ts';
import { columnAt, cropRow } from './columns.ts';
import { backgroundAt } from './styles.ts';
import { cellWidth } from './wrapping.ts';

const SCROLLBAR = /(?:^|[^█▄▀▓░])[█▄▀▓░]$|^[^┃]+┃$/;
/** How far from the edge it may stand. */
const SCROLLBAR_MARGIN = 3;
/** Programs leave a sidebar out of a narrower screen. */
const SIDEBAR_FROM_COLS = 100;
const SIDEBAR_LEAST_ROWS = 3;
/** A notice that floats at the right edge, between two bars. */
const TOAST = /(?<= )┃(?: [^┃]*)┃$/;

/** The screen without what a full-screen program draws beside and over its content. */
export function withoutChrome(screen: Screen): Screen {
  if (!screen.alternate) return screen;
  const cols = sidebarStart(screen) ?? screen.cols;
  const rows = screen.rows.map((row) => {
    const content = withoutToast(row, screen.cols);
    const cropped = cols < screen.cols ? cropRow(content, 0, cols) : content;
    const hasScrollbar = SCROLLBAR.test(cropped.text) && cellWidth(cropped.text) >= cols - SCROLLBAR_MARGIN;
    return hasScrollbar ? cropRow(cropped, 0, cellWidth(cropped.text) - 1) : cropped;
  });
  return { ...screen, cols, rows };
}

function withoutToast(row: Row, cols: number): Row {
  const start = row.text.endsWith('┃') ? (TOAST.exec(row.text)?.index ?? 0) : 0;
  return start > cols / 8 ? cropRow(row, 0, columnAt(row.text, start)) : row;
}

/** A sidebar has a background of its own, from one column on, in rows near the top and near the bottom. */
function sidebarStart({ cols, rows }: Screen): number | undefined {
  if (cols < SIDEBAR_FROM_COLS) return undefined;
  const rowsByStart = new Map<number, number[]>();
  for (const [y, row] of rows.entries()) {
    const start = lastBackgroundStart(row);
    if (start > cols / 2) rowsByStart.set(start, [...(rowsByStart.get(start) ?? []), y]);
  }
  const spansScreen = (ys: number[]): boolean =>
    ys.length >= SIDEBAR_LEAST_ROWS && (ys[0] ?? 0) < 4 && (ys.at(-1) ?? 0) >= rows.length - 4;
  return [...rowsByStart].find(([, ys]) => spansScreen(ys))?.[0];
}

function lastBackgroundStart(row: Row): number {
  const background = backgroundAt(row, row.text.length - 1);
  if (background === undefined) return 0;
  let start = row.text.length;
  for (const run of row.runs.toReversed()) {
    if (run.end !== start || run.style.background !== background) break;
    start = run.start;
  }
  return columnAt(row.text, start);
}
