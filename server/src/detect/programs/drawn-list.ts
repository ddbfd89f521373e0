import { type Asking, makeQuestion } from '../question.ts';
import { readDialogText } from '../shapes/dialog-text.ts';
import { findList, type List } from '../shapes/list.ts';
import { readOptions } from '../shapes/list-options.ts';
import { POINTERS } from '../shapes/list-row.ts';
import { isShellPrompt, startsWithSign } from '../shapes/shell-prompt.ts';
import { isBlank, type Layout, type LayoutRow } from '../text/layout.ts';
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
  if (!header && !hasHint && !(isNumbered && list.items[0]?.row.depth) && !/[?:？：]$/.test(text.prompt)) {
    return undefined;
  }

  const around = [layout.rows[list.rows.top - 1], ...below.slice(0, 2)];
  const question = makeQuestion({
    ...text,
    type: 'choice',
    prompt: text.prompt || UNTITLED_CHOICE,
    options: readOptions(layout, list),
    multi: list.multi,
    partial: list.scrolls || around.some((row) => MORE_ITEMS.test(row?.text ?? '')),
    form: 'dialog',
    rows: { top: header?.top ?? above[0]?.y ?? list.rows.top, bottom: list.rows.bottom },
    settleMs: SETTLE_MS,
    entry: { kind: 'list', focus: list.focus, digits: [], submitAt: list.submitAt },
  });
  return { question };
}

/** A prompt or a composer below a list shows that the list is only quoted, or was answered. */
function takesInput(row: LayoutRow): boolean {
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
