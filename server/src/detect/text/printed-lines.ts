import type { Row, Screen } from '../../terminal/screen.ts';
import type { RowRange } from '../reading.ts';
import { cellWidth } from './wrapping.ts';

/** A line as its program printed it, however many rows the terminal spread it over. */
export interface PrintedLine extends RowRange {
  readonly text: string;
}

const STARTS_AFRESH = /^\s*(?:\d{1,3}[.)] |[A-Z]{4,}:|\[INPUT_REQUIRED\])/;

/** The lines down to the last one with text or the cursor. The cursor's line keeps its spaces up to the cursor. */
export function printedLines(screen: Screen): PrintedLine[] {
  const { rows, cursor } = screen;
  const lastWithText = rows.findLastIndex((row) => row.text !== '');
  const lines: PrintedLine[] = [];
  for (const [y, row] of rows.slice(0, Math.max(cursor.y, lastWithText) + 1).entries()) {
    const text = y === cursor.y ? row.text.padEnd(cursor.index) : row.text;
    const isAnswer = y === lastWithText && y < cursor.y && isEchoedAnswer(row, rows[y - 1]);
    const joint = isAnswer ? undefined : jointAbove(row, rows[y - 1], screen.cols);
    const above = joint === undefined ? undefined : lines.pop();
    lines.push({ text: above ? above.text + joint + text : text, top: above?.top ?? y, bottom: y });
  }
  return lines;
}

export function startsAfresh(text: string): boolean {
  return STARTS_AFRESH.test(text);
}

/** A question that happens to fill its row must not take in the answer below it, or it would stay open. */
function isEchoedAnswer(row: Row, above: Row | undefined): boolean {
  if (row.wrapped || !above) return false;
  return /^(?:\d+|yes|no)$/.test(row.text) || (/[?:]$/.test(above.text) && !/[?:)\]]$/.test(row.text));
}

/**
 * What joins a row to the one above, if it continues it. A screen restored from a capture, or redrawn
 * by a remote tmux, has no wrap flags, so a full row counts as well, and one that lost a last space.
 */
function jointAbove(row: Row, above: Row | undefined, cols: number): string | undefined {
  if (!above) return undefined;
  if (row.wrapped) return '';
  if (row.text === '' || above.text.length * 2 < cols - 1 || startsAfresh(row.text)) return undefined;
  const width = cellWidth(above.text);
  if (width < cols - 1 || /([-=*#_─━═])\1{3}$/.test(above.text.slice(-4))) return undefined;
  return width >= cols ? '' : ' ';
}
