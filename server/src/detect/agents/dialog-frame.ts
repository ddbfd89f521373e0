import { type DialogFrame, findPanelDialog } from '../dialogs/frame.ts';
import type { RowRange } from '../reading.ts';
import { findList, findNumberedList, type List } from '../shapes/list.ts';
import { findTextField } from '../shapes/text-field.ts';
import { isBlank, type Layout, type LayoutRow, rowAbove } from '../text/layout.ts';
import { isMutedAt } from '../text/styles.ts';
import { isKeyHint } from '../text/wording.ts';
import type { Adapter } from './adapter.ts';

/** A hint, wrapped, and a notice or two may stand between a dialog and the composer. */
const MOST_ROWS_BETWEEN = 5;

/** The agent's own dialog, as opposed to one that its transcript quotes. */
export function findDialogFrame(
  adapter: Adapter,
  layout: Layout,
  composer?: RowRange,
): DialogFrame | undefined {
  const range = { top: composer ? composer.bottom + 1 : 0, bottom: layout.rows.length - 1 };
  const list = findDialogList(adapter, layout, range);
  const isInPanel = ({ row }: List['items'][number]): boolean => row.depth > 0 || row.bar !== undefined;
  const bare = list && !list.items.some(isInPanel) ? frameAround(adapter, layout, list, range) : undefined;
  // Under a composer are its completions; only an edge of its own shows that the composer is an old one.
  if (composer) return bare?.edge === 'rule' ? bare : findBehindComposer(adapter, layout, composer);

  const framed = findPanelDialog(layout, adapter.dialog.pointers);
  // Between two frames the cursor may rest in a tool's box, which is no field.
  const panel =
    framed?.control.kind === 'field' && !offersEnter(layout, framed.control.rows.top) ? undefined : framed;
  const isLowest = (frame: DialogFrame): boolean => frame.control.rows.top > (panel?.control.rows.top ?? -1);
  if (bare && isLowest(bare) && isDialog(bare)) return bare;
  if (panel?.control.kind === 'field' && panel.above.length === 0) return findBareField(adapter, layout);
  return panel ?? findHeadlessList(adapter, layout, range) ?? findBareField(adapter, layout);
}

/** Checkboxes without a pointer are a task list, which may be drawn below a dialog. */
function findDialogList(adapter: Adapter, layout: Layout, range: RowRange): List | undefined {
  const list = findList(layout, range, adapter.dialog.pointers);
  if (!list) return undefined;
  const isTasks = list.multi && list.submitAt === undefined && !list.items.some((item) => item.pointer);
  // A field's sign looks like a pointer, and its further lines like options.
  const isField =
    list.items[0]?.number === undefined && layout.cursor.visible && adapter.dialog.fields === 'opened';
  if (!isTasks && !isField) return list;
  return findDialogList(adapter, layout, { top: range.top, bottom: list.rows.top - 1 });
}

function findBehindComposer(adapter: Adapter, layout: Layout, composer: RowRange): DialogFrame | undefined {
  const between = layout.rows.slice(Math.max(0, composer.top - MOST_ROWS_BETWEEN), composer.top);
  const hint = between.findLast((row) => adapter.dialog.behind_composer.test(row.text));
  if (!hint) return undefined;
  const range = { top: 0, bottom: hint.y };
  const list = findNumberedList(layout, range);
  const frame = list && frameAround(adapter, layout, list, range);
  if (!frame || !(frame.edge === 'rule' || isMutedAt(hint, hint.indent))) return undefined;
  return { ...frame, behindComposer: true };
}

/** A list so tall that its start and its pointer have left the screen. */
function findHeadlessList(adapter: Adapter, layout: Layout, range: RowRange): DialogFrame | undefined {
  const list = findNumberedList(layout, range);
  const frame = list?.scrolls ? frameAround(adapter, layout, list, range) : undefined;
  const hint = frame?.below.at(-1);
  return frame?.cutOff && hint && isKeyHint(hint.text) && isMutedAt(hint, hint.indent) ? frame : undefined;
}

/** A field on a page of its own, such as one for a key. */
function findBareField(adapter: Adapter, layout: Layout): DialogFrame | undefined {
  const field = findTextField(layout, layout.rows);
  const below = layout.rows.slice((field?.rows.bottom ?? 0) + 1).filter((row) => !isBlank(row) && !row.rule);
  if (!field || !offersEnter(layout, field.rows.bottom + 1) || below.length > MOST_ROWS_BETWEEN)
    return undefined;
  const top = field.rows.top - (layout.rows[field.rows.top - 1]?.rule ? 1 : 0);
  const start = startOf(adapter, layout, layout.rows.slice(0, top));
  return { ...start, layout, control: { kind: 'field', ...field }, below };
}

function offersEnter({ rows }: Layout, from: number): boolean {
  return rows.slice(from).some(({ text }) => isKeyHint(text) && /\benter\b/i.test(text));
}

interface Surroundings extends DialogFrame {
  readonly control: Extract<DialogFrame['control'], { kind: 'list' }>;
  readonly inTranscript: boolean;
}

function frameAround(adapter: Adapter, layout: Layout, list: List, range: RowRange): Surroundings {
  const below = layout.rows.slice(list.rows.bottom + 1, range.bottom + 1).filter((row) => !isBlank(row));
  const start = startOf(adapter, layout, layout.rows.slice(range.top, list.rows.top));
  return { ...start, layout, control: { kind: 'list', ...list }, below };
}

/** Where a dialog begins among the rows above its control. */
function startOf(
  adapter: Adapter,
  layout: Layout,
  candidates: readonly LayoutRow[],
): Pick<Surroundings, 'above' | 'edge' | 'cutOff' | 'inTranscript'> {
  const { user, agent, turn_end } = adapter.transcript;
  const startsEntry = ({ text }: LayoutRow): boolean =>
    user.test(text) || agent.test(text) || turn_end.test(text);
  if (adapter.dialog.edge === 'gap') return startAfterGap(adapter, candidates);

  const boundary = candidates.findLast((row) => isTopEdge(layout, row) || startsEntry(row));
  const above = candidates.filter((row) => row.y > (boundary?.y ?? -1));
  const edge = boundary?.rule ? 'rule' : 'none';
  const fillsScreen =
    layout.rows.length >= layout.height - 1 && !adapter.recognise.screen.test(above[0]?.text ?? '');
  const cutOff = !boundary && (fillsScreen || above.some((row) => row.rule === 'dashed' || row.depth > 0));
  return { above, edge, cutOff, inTranscript: boundary !== undefined && edge === 'none' };
}

/** With no edge, a dialog begins at its title, or after the first two blank rows below the last entry. */
function startAfterGap(
  { dialog, transcript }: Adapter,
  candidates: readonly LayoutRow[],
): Pick<Surroundings, 'above' | 'edge' | 'cutOff' | 'inTranscript'> {
  const entryAt = candidates.findLastIndex(
    (row) =>
      (row.indent === 0 && !dialog.pointers.includes(row.text.charAt(0))) || transcript.user.test(row.text),
  );
  const rest = candidates.slice(entryAt + 1);
  const followsGap = (row: LayoutRow, index: number): boolean =>
    index > 1 && !isBlank(row) && isBlank(rest[index - 1]) && isBlank(rest[index - 2]);
  const first = rest.find((row) => dialog.title.test(row.text)) ?? rest.find(followsGap) ?? rest[0];
  const own = rest.filter((row) => row.y >= (first?.y ?? 0));
  if (!dialog.about_above.test(first?.text ?? ''))
    return { above: own, edge: 'none', cutOff: false, inTranscript: false };

  const isOwnEntry = entryAt >= 0 && !transcript.user.test(candidates[entryAt]?.text ?? '');
  const above = candidates
    .slice(isOwnEntry ? entryAt : entryAt + 1)
    .filter((row) => !transcript.turn_end.test(row.text));
  return { above, edge: 'none', cutOff: !isOwnEntry, inTranscript: false };
}

/** A rule right under a plan or a diff only divides the dialog. */
function isTopEdge(layout: Layout, row: LayoutRow): boolean {
  if (row.rule === 'box-top') return row.indent === 0;
  return row.rule === 'solid' && row.indent <= 1 && rowAbove(layout, row.y)?.rule !== 'dashed';
}

function isDialog({ control: list, below, edge, cutOff, inTranscript }: Surroundings): boolean {
  const [first] = list.items;
  const isNumbered = first?.number !== undefined;
  const hint = below.find((row) => isKeyHint(row.text));
  if (list.focus === undefined) return false;
  if (edge === 'rule' || cutOff) return isNumbered || hint !== undefined;
  // A quotation has its hint in the colour of the text around it.
  if (inTranscript) return hint !== undefined && isMutedAt(hint, hint.indent) && first?.row.indent !== 0;
  return hint !== undefined || (isNumbered && !isBlank(first.row) && first.row.indent < 2);
}
