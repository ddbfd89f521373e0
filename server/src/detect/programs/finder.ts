import { type Asking, makeQuestion } from '../question.ts';
import { isBlank, type Layout, type LayoutRow } from '../text/layout.ts';
import { backgroundAt, styleAt } from '../text/styles.ts';
import { UNTITLED_CHOICE } from '../text/wording.ts';

const COUNTER = /^ {2}(\d+)\/\d+(?: \(\d+\))?(?: ─+)?$/;
const GUTTER = 2;
const SETTLE_MS = 100;

/** A fuzzy finder such as fzf: a query, a count of matches beside it, and the matches beyond that. */
export function readFinder(layout: Layout): Asking | undefined {
  const { rows, cursor } = layout;
  const counter = [rows[cursor.y - 1], rows[cursor.y + 1]].find((row) => COUNTER.test(row?.text ?? ''));
  if (!counter || !cursor.visible) return undefined;
  const isAbove = counter.y < cursor.y;
  const outwards = isAbove ? rows.slice(0, counter.y).reverse() : rows.slice(counter.y + 1);
  const end = outwards.findIndex(isBlank);
  const block = outwards.slice(0, end < 0 ? undefined : end);

  // A header has no gutter.
  const hasGutter = (row: LayoutRow): boolean => row.bar === 0 || backgroundAt(row, 0) !== undefined;
  const items = block.filter(hasGutter).toSorted((one, other) => one.y - other.y);
  const focus = items.findIndex((row) => styleAt(row, GUTTER)?.bold);
  if (focus < 0) return undefined;
  const header = block.find((row) => !hasGutter(row))?.text.trim();
  const query = rows[cursor.y]?.text.replace(/>.*/, '').trim();
  const scrolls = Number(COUNTER.exec(counter.text)?.[1]) > items.length;
  const question = makeQuestion({
    type: 'choice',
    prompt: header || query || UNTITLED_CHOICE,
    witnesses: [],
    options: items.map((row) => ({ label: row.text.slice(GUTTER).replace(/ │$/, '').trim() })),
    partial: scrolls,
    form: 'dialog',
    rows: { top: Math.min(cursor.y, items[0]?.y ?? 0), bottom: Math.max(cursor.y, items.at(-1)?.y ?? 0) },
    settleMs: SETTLE_MS,
    entry: { kind: 'list', focus, digits: [], scrolls: scrolls && !isAbove },
  });
  return { question };
}
