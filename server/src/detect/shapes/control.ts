import type { RowRange } from '../reading.ts';
import { isBlank, type Layout, type LayoutRow } from '../text/layout.ts';
import { isKeyHint } from '../text/wording.ts';
import { isHighlighted } from './highlight.ts';
import { findList, findNumberedList, type List } from './list.ts';
import { findLitList, findStackedButtons, isButtonRow, type LitChoices, readButtons } from './lit-choices.ts';
import { findTextField, type TextField } from './text-field.ts';

/** The part of a dialog that takes the keys. */
export type Control =
  | ({ readonly kind: 'list' } & List)
  | ({ readonly kind: 'lit' } & LitChoices)
  | ({ readonly kind: 'field' } & TextField)
  | { readonly kind: 'page'; readonly rows: RowRange; readonly hint: string };

const ENTER_GOES_ON = /\b(?:enter|return)\b:? (?:to )?(?:submit|continue|confirm|accept|proceed|approve)/i;
/** Key hints, wrapped into columns, may take this many rows under a row of buttons. */
const MOST_HINT_ROWS = 3;

/** Finds the control among the rows of something that is known to be a dialog. */
export function findControl(
  layout: Layout,
  rows: readonly LayoutRow[],
  pointers: readonly string[],
): Control | undefined {
  const range = { top: rows[0]?.y ?? 0, bottom: rows.at(-1)?.y ?? -1 };
  const texts = rows.filter((row) => !isBlank(row) && !row.rule);
  // The first row is a title, or tabs, which look like buttons.
  const ending = texts.slice(1).slice(-MOST_HINT_ROWS - 1);
  const buttons = ending.map(readButtons).findLast(Boolean) ?? findStackedButtons(rows);
  const list = findList(layout, range, pointers) ?? findNumberedList(layout, range);
  // Bracketed buttons stay lit beside a list or a field that has the keys. Other buttons stand below a diff.
  if (buttons && !ending.some(isButtonRow) && !hasPointer(list)) return { kind: 'lit', ...buttons };
  if (list?.focus !== undefined) return { kind: 'list', ...list };

  const lit = findLitList(layout, rows);
  if (lit && lit.options.length > 1) return { kind: 'lit', ...lit };
  const field = findTextField(
    layout,
    rows.filter((row) => !isButtonRow(row) || row.y !== layout.cursor.y),
  );
  if (field && !(lit && lit.rows.top > field.rows.bottom)) return { kind: 'field', ...field };
  const choices = lit ?? buttons;
  if (choices) return { kind: 'lit', ...choices };
  // Enter would take whatever is lit, so a page has nothing lit below its tabs.
  return texts.slice(1).some((row) => isHighlighted(row, row.indent)) ? undefined : findPage(texts);
}

function hasPointer(list: List | undefined): boolean {
  return list?.focus !== undefined && list.items.some((item) => item.pointer);
}

/** A review or a notice, which offers only Enter. */
function findPage(texts: readonly LayoutRow[]): Control | undefined {
  const ending = texts.slice(-MOST_HINT_ROWS);
  const hints = ending.slice(
    Math.max(
      0,
      ending.findIndex((row) => isKeyHint(row.text)),
    ),
  );
  const hint = hints.map((row) => row.text.trim()).join(' ');
  const inColumns = hints.length === 2 && /\benter\b/.test(hints[0]?.text ?? '') && /\bsubmit\b/.test(hint);
  if (!isKeyHint(hints[0]?.text ?? '') || !(ENTER_GOES_ON.test(hint) || inColumns)) return undefined;
  return { kind: 'page', rows: { top: hints[0]?.y ?? 0, bottom: hints.at(-1)?.y ?? 0 }, hint };
}
