import type { RowRange } from '../reading.ts';
import { isBlank, type Layout, type LayoutRow, wrapWidth } from '../text/layout.ts';
import { isMutedAt, styleAt } from '../text/styles.ts';
import { isKeyHint } from '../text/wording.ts';
import { mustHaveWrapped } from '../text/wrapping.ts';
import { isHighlighted } from './highlight.ts';
import { isRadio, isTicked, type ListRow, readListRow } from './list-row.ts';

export interface ListItem extends ListRow {
  /** The rows below it that wrap its label or describe it. */
  readonly rest: readonly LayoutRow[];
}

/** A numbered menu, a cursor list or a checkbox list that a program draws and moves through. */
export interface List {
  readonly items: readonly ListItem[];
  readonly rows: RowRange;
  /** Where the cursor is, counting the items and any Submit row. */
  readonly focus?: number;
  readonly multi: boolean;
  /** How many items stand above the Submit row, if there is one. */
  readonly submitAt?: number;
  /** Some items are out of sight. */
  readonly scrolls: boolean;
}

/** Sent messages and quotations start with a pointer too, so a few candidates are tried. */
const MOST_ANCHORS = 4;
const SUBMIT_ROW = /^\s*(?:\S +)?(?:Submit|Next|Done|Continue)$/;

/** The lowest list within `range` that has one of `pointers`, radio buttons or checkboxes. */
export function findList(layout: Layout, range: RowRange, pointers: readonly string[]): List | undefined {
  const rows = layout.rows.slice(range.top, range.bottom + 1);
  let tried = 0;
  for (let index = rows.length - 1; index >= 0 && tried < MOST_ANCHORS; index--) {
    const anchor = readListRow(rows[index] as LayoutRow);
    if (!anchor || !(anchor.mark || pointers.includes(anchor.pointer ?? ''))) continue;
    if (anchor.number === undefined && SUBMIT_ROW.test(anchor.row.text) && hasMarks(rows)) continue;
    if (!anchor.mark) tried++;
    const list = listAround(layout, rows, anchor);
    if (list && (list.focus !== undefined || list.multi)) return list;
  }
  return undefined;
}

/** The lowest numbered list within `range`, for a menu that is drawn without its pointer. */
export function findNumberedList(layout: Layout, range: RowRange): List | undefined {
  const rows = layout.rows.slice(range.top, range.bottom + 1);
  const anchor = rows.map(readListRow).findLast((item) => item?.number !== undefined);
  return anchor && listAround(layout, rows, anchor);
}

function hasMarks(rows: readonly LayoutRow[]): boolean {
  return rows.some((row) => readListRow(row)?.mark);
}

function listAround(layout: Layout, rows: readonly LayoutRow[], anchor: ListRow): List | undefined {
  const above = rows.filter((row) => row.y < anchor.row.y).reverse();
  const below = rows.filter((row) => row.y > anchor.row.y);
  const gather = anchor.number === undefined ? alignedItems : numberedItems;
  const heads = [...gather(layout, anchor, above, -1).reverse(), anchor, ...gather(layout, anchor, below, 1)];
  if (heads.length < 2 && anchor.number === undefined) return undefined;
  if (heads.filter((head) => head.pointer).length > 1) return undefined;

  const isRadioGroup = heads.every((head) => isRadio(head) && !head.pointer);
  const multi = !isRadioGroup && heads.filter((head) => head.mark).length > heads.length / 2;
  const submit = multi ? below.find((row) => SUBMIT_ROW.test(row.text)) : undefined;
  const items = heads.map((head, index) => {
    const end = heads[index + 1]?.row.y ?? Number.POSITIVE_INFINITY;
    const between = rows.filter((row) => row.y > head.row.y && row.y < end);
    return { ...head, rest: restOf(layout, head, between, submit) };
  });
  const last = items.at(-1) as ListItem;
  const submitAt = submit && heads.filter((head) => head.row.y < submit.y).length;
  const stops = submit ? heads.toSpliced(submitAt ?? 0, 0, readListRow(submit) as ListRow) : heads;
  const pointedStop = stops.findIndex((stop) => stop.pointer || (stop.row === submit && stop.mark));
  return {
    items,
    rows: {
      top: (heads[0] as ListRow).row.y,
      bottom: Math.max((last.rest.at(-1) ?? last.row).y, submit?.y ?? 0),
    },
    focus: pointedStop >= 0 ? pointedStop : litItem(layout, heads, isRadioGroup),
    multi,
    submitAt,
    scrolls: heads.some((head) => head.scrolls) || (heads[0]?.number ?? 1) > 1,
  };
}

/** The items that continue the anchor's count, going up or down. */
function numberedItems(layout: Layout, anchor: ListRow, rows: readonly LayoutRow[], step: 1 | -1): ListRow[] {
  const items: ListRow[] = [];
  let wanted = (anchor.number ?? 0) + step;
  for (const row of rows) {
    const item = readListRow(row);
    if (wanted < 1 || row.rule?.startsWith('box')) break;
    if (!item || (!item.number && wrapsToEdge(layout, row))) continue;
    if (item.number === wanted && Math.abs(item.column - anchor.column) <= 1) {
      items.push(item);
      wanted += step;
    } else if (item.labelStart < anchor.column - 1 || (item.number && item.column <= anchor.column)) {
      break;
    }
  }
  return items;
}

/** The rows that line up with the anchor, going up or down. */
function alignedItems(layout: Layout, anchor: ListRow, rows: readonly LayoutRow[], step: 1 | -1): ListRow[] {
  const items: ListRow[] = [];
  for (const row of rows) {
    const item = readListRow(row);
    if (!item) {
      // Only items that have descriptions are set apart by blank rows.
      if (row.rule || !isDescription(layout.rows[row.y - 1], anchor)) break;
      continue;
    }
    if (isDescription(row, anchor) || continuesAbove(layout, item, anchor)) continue;
    if (item.column !== anchor.column || Boolean(item.mark) !== Boolean(anchor.mark)) break;
    if (item.number !== undefined || (!item.mark && isKeyHint(row.text))) break;
    if (step < 0 && !item.mark && !item.pointer && /[?:]$/.test(row.text)) break;
    items.push(item);
  }
  return items;
}

function isDescription(row: LayoutRow | undefined, anchor: ListRow): boolean {
  if (!row || row.indent < anchor.labelStart) return false;
  return isMutedAt(row, row.indent) && !isKeyHint(row.text);
}

/** Without numbers, a wrapped label shows only by a full row above it, and by not starting as the labels do. */
function continuesAbove(layout: Layout, item: ListRow, anchor: ListRow): boolean {
  const above = layout.rows[item.row.y - 1];
  if (!above || above.rule || item.pointer || item.mark) return false;
  if (isKeyHint(item.row.text)) return false;
  if (anchor.mark && item.row.indent === anchor.column && item.row.indent > 0) return true;
  if (item.row.indent < anchor.column) return mustHaveWrapped(above.text, item.row.text, layout.cols);
  if (!mustHaveWrapped(above.text, item.row.text, layout.cols - 2)) return false;
  const isCapital = ({ row, labelStart }: ListRow): boolean => /\p{Lu}/u.test(row.text.charAt(labelStart));
  return anchor.mark !== undefined || (isCapital(anchor) && !isCapital(item));
}

function restOf(layout: Layout, head: ListRow, rows: readonly LayoutRow[], submit?: LayoutRow): LayoutRow[] {
  const rest: LayoutRow[] = [];
  for (const row of rows) {
    if (isBlank(row) || row.rule || row === submit) break;
    const item = readListRow(row) as ListRow;
    const belongs =
      head.number === undefined
        ? isDescription(row, head) || continuesAbove(layout, item, head)
        : row.indent > head.column ||
          wrapsToEdge(layout, row) ||
          (row.indent >= head.column - 1 && hangsUnderNumber(layout, row));
    if (!belongs) break;
    rest.push(row);
  }
  return rest;
}

/** A long row that was broken without its indentation. */
function wrapsToEdge({ rows, cols }: Layout, row: LayoutRow): boolean {
  const above = rows[row.y - 1];
  if (row.indent !== 0 || !above || above.rule || !/^[\p{L}\p{N}(]/u.test(row.text)) return false;
  return !isKeyHint(row.text) && mustHaveWrapped(above.text, row.text, cols);
}

/** Some programs start a description, or the rest of a label, under the item's number. */
function hangsUnderNumber(layout: Layout, row: LayoutRow): boolean {
  if (isKeyHint(row.text) || /\d more\b/.test(row.text)) return false;
  const above = layout.rows[row.y - 1]?.text ?? '';
  return isMutedAt(row, row.indent) || mustHaveWrapped(above, row.text, wrapWidth(layout, row, 1));
}

/** Where no pointer is drawn, the focus is the filled radio button, or the one label that stands out. */
function litItem({ cursor }: Layout, heads: readonly ListRow[], isRadioGroup: boolean): number | undefined {
  const tests: ((head: ListRow) => boolean)[] = [
    (head) => isHighlighted(head.row, head.row.indent),
    (head) =>
      head.row.depth > 0 &&
      head.row.y === cursor.y &&
      head.mark !== undefined &&
      cursor.index <= head.labelStart,
    (head) => isRadioGroup && isTicked(head),
    (head) => styleAt(head.row, head.labelStart)?.underline === true,
    (head) => head.mark !== undefined && !isMutedAt(head.row, head.labelStart),
  ];
  const telling = tests.find((test) => heads.filter(test).length === 1);
  return telling && heads.findIndex(telling);
}
