import { type Asking, makeQuestion } from '../question.ts';
import { readDialogText } from '../shapes/dialog-text.ts';
import { findList, type List } from '../shapes/list.ts';
import { readOptions } from '../shapes/list-options.ts';
import { POINTERS } from '../shapes/list-row.ts';
import { isShellPrompt, startsWithSign } from '../shapes/shell-prompt.ts';
import { withSoftTicks } from '../shapes/soft-ticks.ts';
import { isBlank, type Layout, type LayoutRow } from '../text/layout.ts';
import { styleAt } from '../text/styles.ts';
import { isKeyHint, UNTITLED_CHOICE } from '../text/wording.ts';
import { findHeader } from './header.ts';

/** A description, a preview and wrapped key hints may follow a list; a transcript may not. */
const MOST_ROWS_BELOW = 10;
const MOST_ROWS_ABOVE = 12;
const MORE_ITEMS = /^\s*(?:[▲▼↑↓…]|\.\.\.)$|reveal more|\d more\b/;
/** Programs redraw within a frame or two, and a key sent before that may find no listener. */
const SETTLE_MS = 100;

/** A list with a cursor, in a program that has no adapter. Only arrows, Space and Enter are trusted to work. */
export function readDrawnList(layout: Layout): Asking | undefined {
  const list = findList(layout, { top: 0, bottom: layout.rows.length - 1 }, [...POINTERS, '●']);
  if (!list || list.items.length < 2) return undefined;
  const below = layout.rows.slice(list.rows.bottom + 1).filter((row) => !isBlank(row));
  if (below.length > MOST_ROWS_BELOW || below.some(takesInput)) return undefined;

  const header = findHeader(layout, list.rows.top);
  const above = header ? [] : rowsAbove(layout, list);
  const text = header
    ? { prompt: header.prompt, witnesses: header.witnesses }
    : readDialogText(layout, above);
  const hasHint = [...below, ...above.slice(-2)].some((row) => isKeyHint(row.text));
  const isNumbered = list.items[0]?.number !== undefined;
  const { cursor } = layout;
  if (cursor.visible && !(header && cursor.y >= header.top && cursor.y <= list.rows.bottom + 1))
    return undefined;
  if (list.focus === undefined && !header && !hasHint) return undefined;
  const isTitled = text.prompt !== '' && isStyled(list) && (below.length <= 1 || !below.some(isWork));
  const isBoxedMenu = isNumbered && (list.items[0]?.row.depth ?? 0) > 0;
  if (!header && !hasHint && !isBoxedMenu && !isTitled && !/[?:？：]$/.test(text.prompt)) return undefined;
  // A message or a draft of several lines has a sign too, but its lines are drawn alike.
  const isPlain =
    !header &&
    !isNumbered &&
    !list.multi &&
    !isStyled(list) &&
    !below.some(offersMoves) &&
    !/[?:？：]$/.test(text.prompt);
  if (isPlain || (!header && !isNumbered && below.some(isWork))) return undefined;

  const around = [layout.rows[list.rows.top - 1], ...below.slice(0, 2)];
  const scrolls = list.scrolls || around.some((row) => MORE_ITEMS.test(row?.text ?? ''));
  const question = makeQuestion({
    ...text,
    type: 'choice',
    prompt: text.prompt || UNTITLED_CHOICE,
    ...withSoftTicks(
      readOptions(layout, list),
      list.items.map((item) => item.row),
      list.multi,
    ),
    partial: scrolls,
    form: 'dialog',
    rows: { top: header?.top ?? above[0]?.y ?? list.rows.top, bottom: list.rows.bottom },
    settleMs: SETTLE_MS,
    entry: { kind: 'list', focus: list.focus, digits: [], submitAt: list.submitAt, scrolls },
  });
  return { question };
}

/** The option that has the focus is drawn unlike the others, which the lines of a message are not. */
function isStyled({ items, focus = -1 }: List): boolean {
  const looks = items.map(({ row, labelStart }) => styleAt(row, labelStart));
  return looks[focus] !== undefined && looks.filter((look) => look === looks[focus]).length === 1;
}

function offersMoves({ text }: LayoutRow): boolean {
  return /[↑↓]|\barrow|\bnavigate\b/i.test(text) && !/\bhistory\b/i.test(text);
}

/** A spinner, or the hint that goes with one. */
export function isWork({ text }: LayoutRow): boolean {
  return /^\s*[\u2800-\u28ff]|\bto (?:interrupt|stop)\b/.test(text);
}

/** A prompt or a composer below a list shows that the list is only quoted, or was answered. */
export function takesInput(row: LayoutRow): boolean {
  const text = row.text.trim();
  return (
    startsWithSign(text) || isShellPrompt(row.text) || /^[?◆◇✔] \S/.test(row.text) || text.startsWith('╹')
  );
}

function rowsAbove(layout: Layout, list: List): LayoutRow[] {
  const depth = list.items[0]?.row.depth ?? 0;
  const above = layout.rows.slice(0, list.rows.top);
  const edge = above.findLastIndex(
    (row) => row.depth < depth || (row.indent === 0 && (row.rule === 'solid' || takesInput(row))),
  );
  return above.slice(depth > 0 ? edge + 1 : Math.max(edge + 1, above.length - MOST_ROWS_ABOVE));
}
