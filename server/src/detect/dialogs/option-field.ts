import type { KeyName } from '@beckon/shared/protocol/keys';
import type { DialogRules } from '../agents/adapter.ts';
import type { Option } from '../reading.ts';
import type { List, ListItem } from '../shapes/list.ts';
import { findTextField, holdsCursor } from '../shapes/text-field.ts';
import type { Layout } from '../text/layout.ts';
import { isMuted, isMutedAt, styleAt, typedText } from '../text/styles.ts';
import { unwrap } from '../text/wrapping.ts';
import type { DialogFrame } from './frame.ts';

/** A text field that belongs to the option that has the focus. */
export interface OptionField {
  readonly option: number;
  /** The option's own words that stay in front of a note. */
  readonly lead: string;
  readonly draft: string;
  readonly bottom: number;
  readonly leaveKey: KeyName;
}

const NOTE_LEAD = /^(?:Yes|No),(?= |$)/;

export function readFocusedField(
  rules: DialogRules,
  { layout }: DialogFrame,
  list: List,
  options: readonly Option[],
): OptionField | undefined {
  const { focus = -1, submitAt = Number.POSITIVE_INFINITY } = list;
  const option = focus > submitAt ? focus - 1 : focus;
  const item = focus === submitAt ? undefined : list.items[option];
  if (!item) return undefined;
  const found =
    rules.fields === 'in_place'
      ? readInPlace(layout, list, item, options[option])
      : readOpened(layout, list, item, options[option]);
  return found && { option, ...found };
}

/** The option's own row turns into the field as the focus reaches it. */
function readInPlace(
  layout: Layout,
  list: List,
  item: ListItem,
  option: Option | undefined,
): Omit<OptionField, 'option'> | undefined {
  const isLast = item === list.items[(list.submitAt ?? list.items.length) - 1];
  const hasCursor = [item.row, ...item.rest].some((row) => holdsCursor(layout, row, item.labelStart));
  if (!option?.needs_text && !hasCursor && !(isLast && isUnlit(item))) return undefined;

  const label = item.row.text.slice(item.labelStart);
  // A note's lead is lit as the option was; words that were typed are not.
  const lead = isUnlit(item) ? '' : (NOTE_LEAD.exec(label)?.[0] ?? '');
  const draft = typedInto(layout, item, item.labelStart + (lead ? lead.length + 1 : 0));
  return { lead, draft, bottom: list.rows.bottom, leaveKey: lead ? 'Tab' : 'Up' };
}

/** A key opens the field: in the option's row, under it, or under the list. */
function readOpened(
  layout: Layout,
  list: List,
  item: ListItem,
  option: Option | undefined,
): Omit<OptionField, 'option'> | undefined {
  const { y, visible } = layout.cursor;
  if (!visible || y < item.row.y) return undefined;
  const leaveKey = y === item.row.y ? 'Up' : 'Escape';
  if (y === item.row.y) {
    return { lead: '', draft: typedText(item.row, item.labelStart, isMuted), bottom: y, leaveKey };
  }
  const isUnderList = y > list.rows.bottom && !option?.needs_text;
  const field = findTextField(layout, layout.rows.slice((isUnderList ? list.rows.bottom : item.row.y) + 1));
  const lead = isUnderList ? `${option?.label},` : '';
  return field && { lead, draft: field.draft, bottom: field.rows.bottom, leaveKey };
}

/** A focused label takes its pointer's colour. Typed text does not. */
function isUnlit({ row, labelStart }: ListItem): boolean {
  return styleAt(row, row.indent)?.foreground !== undefined && styleAt(row, labelStart) === undefined;
}

function typedInto(layout: Layout, item: ListItem, start: number): string {
  const first = typedText(item.row, start);
  if (first === '' || isMutedAt(item.row, start)) return '';
  const rest = item.rest.filter((row) => !isMutedAt(row, row.indent)).map((row) => typedText(row, 0));
  return unwrap([' '.repeat(start) + first, ...rest], layout.cols - 1);
}
