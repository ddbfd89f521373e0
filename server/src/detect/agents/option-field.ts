import type { Option } from '../reading.ts';
import type { List, ListItem } from '../shapes/list.ts';
import type { Layout } from '../text/layout.ts';
import { hasDrawnCursor, isMutedAt, styleAt, typedText } from '../text/styles.ts';
import { unwrap } from '../text/wrapping.ts';

/** An option that is a text field while the cursor is on it. */
export interface OptionField {
  readonly option: number;
  /** The option's own words that stay in front of a note. */
  readonly lead: string;
  readonly draft: string;
}

const NOTE_LEAD = /^(?:Yes|No),(?= |$)/;

export function readFocusedField(
  layout: Layout,
  list: List,
  options: readonly Option[],
): OptionField | undefined {
  const option = list.items.findIndex((item) => item.pointer);
  const item = list.items[option];
  if (!item) return undefined;
  const isLast = option === (list.submitAt ?? list.items.length) - 1;
  if (!options[option]?.needs_text && !holdsCursor(layout, item) && !(isLast && isUnlit(item)))
    return undefined;

  const label = item.row.text.slice(item.labelStart);
  // A note's lead is lit as the option was; words that were typed are not.
  const lead = isUnlit(item) ? '' : (NOTE_LEAD.exec(label)?.[0] ?? '');
  return { option, lead, draft: typedInto(layout, item, item.labelStart + (lead ? lead.length + 1 : 0)) };
}

/** The drawn cursor is left out while the terminal has no focus, so the real one counts too. */
function holdsCursor({ cursor }: Layout, item: ListItem): boolean {
  return [item.row, ...item.rest].some(
    (row) => hasDrawnCursor(row, item.labelStart) || (row.y === cursor.y && cursor.index >= item.labelStart),
  );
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
