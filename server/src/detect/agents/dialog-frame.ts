import type { RowRange } from '../reading.ts';
import { findList, findNumberedList, type List } from '../shapes/list.ts';
import { isBlank, type Layout, type LayoutRow, rowAbove } from '../text/layout.ts';
import { isMutedAt } from '../text/styles.ts';
import { isKeyHint } from '../text/wording.ts';
import type { Adapter } from './adapter.ts';

/** A list that is the agent's own dialog, and not part of its transcript. */
export interface DialogFrame {
  readonly list: List;
  /** From below the dialog's top edge down to the list. */
  readonly above: readonly LayoutRow[];
  /** The rows under the list, where its key hints are. */
  readonly below: readonly LayoutRow[];
  /** Its top edge has left the screen. */
  readonly cutOff: boolean;
  readonly behindComposer: boolean;
}

/** A hint, wrapped, and a notice or two may stand between a dialog and the composer. */
const MOST_ROWS_BETWEEN = 5;

export function findDialogFrame(
  adapter: Adapter,
  layout: Layout,
  composer?: RowRange,
): DialogFrame | undefined {
  const range = { top: composer ? composer.bottom + 1 : 0, bottom: layout.rows.length - 1 };
  const list = findDialogList(adapter, layout, range);
  const frame = list && frameAround(adapter, layout, list, range);
  // Under a composer are its completions; only an edge of its own shows that the composer is an old one.
  if (frame && (composer ? frame.hasEdge : isDialog(frame))) return { ...frame, behindComposer: false };
  return composer && findBehindComposer(adapter, layout, composer);
}

/** Checkboxes without a pointer are a task list, which may be drawn below a dialog. */
function findDialogList(adapter: Adapter, layout: Layout, range: RowRange): List | undefined {
  const list = findList(layout, range, adapter.dialog.pointers);
  if (!list?.multi || list.submitAt !== undefined || list.items.some((item) => item.pointer)) return list;
  return findDialogList(adapter, layout, { top: range.top, bottom: list.rows.top - 1 });
}

function findBehindComposer(adapter: Adapter, layout: Layout, composer: RowRange): DialogFrame | undefined {
  const between = layout.rows.slice(Math.max(0, composer.top - MOST_ROWS_BETWEEN), composer.top);
  const hint = between.findLast((row) => adapter.dialog.behind_composer.test(row.text));
  if (!hint) return undefined;
  const range = { top: 0, bottom: hint.y };
  const list = findNumberedList(layout, range);
  const frame = list && frameAround(adapter, layout, list, range);
  if (!frame || !(frame.hasEdge || isMutedAt(hint, hint.indent))) return undefined;
  return { ...frame, behindComposer: true };
}

interface Surroundings extends Omit<DialogFrame, 'behindComposer'> {
  readonly hasEdge: boolean;
  readonly inTranscript: boolean;
}

function frameAround(adapter: Adapter, layout: Layout, list: List, range: RowRange): Surroundings {
  const { user, agent, turn_end } = adapter.transcript;
  const startsEntry = ({ text }: LayoutRow): boolean =>
    user.test(text) || agent.test(text) || turn_end.test(text);
  const candidates = layout.rows.slice(range.top, list.rows.top);
  const boundary = candidates.findLast((row) => isTopEdge(layout, row) || startsEntry(row));
  const above = candidates.filter((row) => row.y > (boundary?.y ?? -1));
  const below = layout.rows.slice(list.rows.bottom + 1, range.bottom + 1).filter((row) => !isBlank(row));
  const hasEdge = boundary?.rule !== undefined;
  const fillsScreen =
    layout.rows.length >= layout.height - 1 && !adapter.recognise.screen.test(above[0]?.text ?? '');
  const cutOff = !boundary && (fillsScreen || above.some((row) => row.rule === 'dashed' || row.depth > 0));
  return { list, above, below, hasEdge, cutOff, inTranscript: boundary !== undefined && !hasEdge };
}

/** A rule right under a plan or a diff only divides the dialog. */
function isTopEdge(layout: Layout, row: LayoutRow): boolean {
  if (row.rule === 'box-top') return row.indent === 0;
  return row.rule === 'solid' && row.indent <= 1 && rowAbove(layout, row.y)?.rule !== 'dashed';
}

function isDialog({ list, below, hasEdge, cutOff, inTranscript }: Surroundings): boolean {
  const [first] = list.items;
  const isNumbered = first?.number !== undefined;
  const hint = below.find((row) => isKeyHint(row.text));
  if (list.focus === undefined) return false;
  if (hasEdge || cutOff) return isNumbered || hint !== undefined;
  // A quotation has its hint in the colour of the text around it.
  if (inTranscript) return hint !== undefined && isMutedAt(hint, hint.indent) && first?.row.indent !== 0;
  return hint !== undefined || (isNumbered && !isBlank(first.row) && first.row.indent < 2);
}
