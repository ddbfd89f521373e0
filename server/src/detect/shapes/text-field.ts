import type { RowRange } from '../reading.ts';
import { isBlank, type Layout, type LayoutRow } from '../text/layout.ts';
import { hasDrawnCursor, isMuted, typedText } from '../text/styles.ts';
import { isKeyHint, startsWithKey } from '../text/wording.ts';
import { unwrap } from '../text/wrapping.ts';
import { isHighlighted } from './highlight.ts';

/** A text field among a dialog's rows. */
export interface TextField {
  readonly rows: RowRange;
  readonly draft: string;
}

const SIGN = /^ *[>›❯] ?/;

/** The field that has the cursor, or else a box of one row. */
export function findTextField(layout: Layout, rows: readonly LayoutRow[]): TextField | undefined {
  const isBoxed = ({ y }: LayoutRow): boolean =>
    layout.rows[y - 1]?.rule === 'box-top' && layout.rows[y + 1]?.rule === 'box-bottom';
  const focused = rows.findLast((row) => holdsCursor(layout, row)) ?? rows.findLast(isBoxed);
  if (!focused) return undefined;

  const isText = (row: LayoutRow): boolean => !isBlank(row) && !row.rule && !isKeyHint(row.text);
  const at = rows.indexOf(focused);
  const paragraphStart = rows.findLastIndex((row, index) => index < at && !isText(row)) + 1;
  // A field with a background of its own may stand right under its question.
  const standsAlone = isHighlighted(focused, focused.indent) && focused.bar === undefined;
  const signAt = rows.findLastIndex(
    (row, index) => index >= paragraphStart && index <= at && SIGN.test(row.text),
  );
  const start = standsAlone ? at : Math.max(signAt, paragraphStart);
  const end = rows.findIndex((row, index) => index > at && !isText(row));
  const field = rows.slice(start, end < 0 ? undefined : end);

  const texts = field.map((row, index) => typedInto(row, index === 0 ? SIGN.exec(row.text)?.[0].length : 0));
  const range = { top: field[0]?.y ?? focused.y, bottom: field.at(-1)?.y ?? focused.y };
  return { rows: range, draft: unwrap(texts, layout.cols) };
}

export function holdsCursor({ cursor }: Layout, row: LayoutRow, from = 0): boolean {
  return (cursor.visible && cursor.y === row.y && cursor.index >= from) || hasDrawnCursor(row, from);
}

/** Without the key hints that share its row, and the underscores that draw an empty field. */
function typedInto(row: LayoutRow, from = 0): string {
  const hint = [...row.text.matchAll(/(?<= {3})\S/g)].find(({ index }) =>
    startsWithKey(row.text.slice(index)),
  );
  const text = row.text.slice(0, hint?.index).replace(/(?<!_)_{3,}$/, '');
  return typedText({ text, runs: row.runs }, from, isMuted);
}
