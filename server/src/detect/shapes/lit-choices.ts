import type { Option, RowRange } from '../reading.ts';
import { isBlank, type Layout, type LayoutRow } from '../text/layout.ts';
import { backgroundAt, styleAt } from '../text/styles.ts';
import { isKeyHint, meaningOf, startsWithKey } from '../text/wording.ts';
import { isHighlighted, litBackground } from './highlight.ts';
import { readListRow } from './list-row.ts';

/** Options that have neither numbers nor a pointer: only a background shows which has the focus. */
export interface LitChoices {
  readonly options: readonly Option[];
  readonly focus: number;
  readonly rows: RowRange;
  readonly horizontal: boolean;
}

const BRACKETED = /(?<=^| )[<[] *([^<>[\] ][^<>[\]]{0,29}?| )(?:(?<! ) +)?[>\]](?= |$)/dg;
const SPACED = /(\S+(?: \S+)*)/dg;
const LONGEST_BUTTON = 32;
const SHORTCUT = /\b(?:ctrl|alt|shift)\+\S/;

/** Buttons side by side. Key hints may follow them in the same row. */
export function readButtons(row: LayoutRow): LitChoices | undefined {
  if (isBlank(row) || row.rule) return undefined;
  const isBracketed = row.text.replace(BRACKETED, '').trim() === '';
  const pieces = [...row.text.matchAll(isBracketed ? BRACKETED : SPACED)];
  const hintAt = isBracketed ? -1 : pieces.findIndex(([text]) => startsWithKey(text));
  const buttons = pieces.slice(0, hintAt < 0 ? undefined : hintAt);
  const [first] = buttons;
  if (!first || buttons.length < (isBracketed ? 1 : 2)) return undefined;
  if (buttons.some(([text]) => text.length > LONGEST_BUTTON || !/\p{L}/u.test(text))) return undefined;

  const backgrounds = buttons.map((button) => backgroundAt(row, (button.indices?.[1]?.[1] ?? 0) - 1));
  const focus = litBackground(backgrounds, backgroundAt(row, baseIndex(first, buttons[1])));
  if (focus === undefined) return undefined;
  const options = buttons.map(([, label = '']) => ({ label, ...meaningOf(label) }));
  return { options, focus, rows: { top: row.y, bottom: row.y }, horizontal: true };
}

/** Buttons that a narrow dialog has put one below the other. They still take Left and Right. */
export function findStackedButtons(rows: readonly LayoutRow[]): LitChoices | undefined {
  const isButton = (row: LayoutRow): boolean =>
    !isBlank(row) && isHighlighted(row, row.indent) && row.text.length - row.indent <= LONGEST_BUTTON;
  const end = rows.findLastIndex(isButton) + 1;
  const stack = rows.slice(rows.findLastIndex((row, index) => index < end && !isButton(row)) + 1, end);
  const focus = litBackground(
    stack.map((row) => backgroundAt(row, row.indent)),
    undefined,
  );
  if (stack.length < 2 || focus === undefined || !rows.slice(end).some((row) => /[←⇆]/.test(row.text)))
    return undefined;
  const options = stack.map(({ text }) => ({ label: text.trim(), ...meaningOf(text.trim()) }));
  return { options, focus, rows: { top: stack[0]?.y ?? 0, bottom: stack.at(-1)?.y ?? 0 }, horizontal: true };
}

/** A row of bracketed buttons, whether or not one has the focus. */
export function isButtonRow(row: LayoutRow): boolean {
  return !isBlank(row) && row.text.replace(BRACKETED, '').trim() === '';
}

/** The middle of the gap between two buttons, which neither one's padding reaches. */
function baseIndex(first: RegExpExecArray, second: RegExpExecArray | undefined): number {
  return second ? Math.floor((first.index + first[0].length + second.index - 1) / 2) : first.index - 2;
}

/** A list in which one row is lit, perhaps in groups under bold headings. */
export function findLitList(layout: Layout, rows: readonly LayoutRow[]): LitChoices | undefined {
  const labelStart = (row: LayoutRow): number => readListRow(row)?.labelStart ?? -1;
  const standsOut = (row: LayoutRow, index: number): boolean =>
    row.side === undefined
      ? styleAt(row, index)?.inverse === true ||
        styleAt(row, index)?.underline === true ||
        isHighlighted(row, index)
      : isHighlighted(row, index);
  const isLit = (row: LayoutRow): boolean =>
    labelStart(row) >= 0 && standsOut(row, labelStart(row)) && standsOut(row, row.text.length - 1);
  const [anchor, ...others] = rows.filter((row) => isLit(row) && !isButtonRow(row));
  if (!anchor || others.length > 0) return undefined;

  const isHeading = (row?: LayoutRow): boolean =>
    row !== undefined &&
    row !== anchor &&
    row.depth === 0 &&
    row.y > (rows[0]?.y ?? 0) &&
    styleAt(row, row.indent)?.bold === true;
  const isSearch = (row: LayoutRow): boolean =>
    row !== anchor && layout.cursor.visible && layout.cursor.y === row.y;
  const belongs = (row: LayoutRow): boolean => {
    if (row.y === rows[0]?.y && row !== anchor) return false;
    if (isBlank(row)) return isHeading(layout.rows[row.y + 1]);
    return (
      labelStart(row) === labelStart(anchor) &&
      !isSearch(row) &&
      !isKeyHint(row.text.split(/\S {2}/)[0] ?? '')
    );
  };
  const at = rows.indexOf(anchor);
  const start = rows.findLastIndex((row, index) => index < at && !belongs(row)) + 1;
  const end = rows.findIndex((row, index) => index > at && !belongs(row));
  const block = rows.slice(start, end < 0 ? undefined : end).filter((row) => !isBlank(row));
  const items = block.filter((row) => !isHeading(row));

  const options = items.map((row) => {
    const [label = '', ...rest] = row.text
      .slice(labelStart(row))
      .replace(/^\d+\.? +(?=\S)/, '')
      .split(/ {2,}/);
    const description = rest.filter((part) => !SHORTCUT.test(part)).join(' ');
    return { label, ...(description && { description }), ...meaningOf(label) };
  });
  const range = { top: block[0]?.y ?? anchor.y, bottom: block.at(-1)?.y ?? anchor.y };
  return { options, focus: items.indexOf(anchor), rows: range, horizontal: false };
}
