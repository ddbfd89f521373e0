import type { Option } from '../reading.ts';
import { type Layout, type LayoutRow, wrapWidth } from '../text/layout.ts';
import { firstMuted, isMutedAt } from '../text/styles.ts';
import { isKeyHint, meaningOf } from '../text/wording.ts';
import { cellWidth, mustHaveWrapped, unwrap } from '../text/wrapping.ts';
import type { List, ListItem } from './list.ts';
import { isTicked } from './list-row.ts';

const SHORTCUT = /(?:^| )\((?:[a-z]|esc|tab|enter|(?:shift|ctrl|alt) ?\+ ?\w+)\)$/;
/** The tick on the current setting, and the arrows of a scrollbar. */
const CURRENT_TICK = /(?<! )(?: *[✔✓](?= |$)| {3,}[\^v]$)/g;

interface Parts {
  readonly label: string[];
  readonly description: string[];
}

/** Each item's label, unwrapped and without ticks or shortcuts; dimmer or second-column text describes it. */
export function readOptions(layout: Layout, list: List): Option[] {
  const column = secondColumn(list);
  return list.items.map((item) => {
    const width = wrapWidth(layout, item.row, 1);
    const parts = column === undefined ? splitByStyle(item, width, layout.cols) : splitAt(item, column);
    const label = tidy(unwrap(parts.label, width));
    const description = tidy(unwrap(parts.description, width)).replace(/^[·—–-] /, '');
    return {
      label,
      ...(description && !isKeyHint(description) && { description }),
      ...(list.multi && item.mark ? { checked: isTicked(item) } : meaningOf(label)),
    };
  });
}

function tidy(text: string): string {
  return text.replace(CURRENT_TICK, '').trim().replace(SHORTCUT, '');
}

/** Where descriptions start, when most items have text after a gap at the same place. */
function secondColumn({ items }: List): number | undefined {
  const starts = items.flatMap(({ row, labelStart }) => {
    const gap = /[^ ] {2,}(?=[^ ✔✓])/.exec(row.text.slice(labelStart));
    return gap ? [labelStart + gap.index + gap[0].length] : [];
  });
  const [first] = starts;
  const isShared = starts.length > items.length / 2 && starts.every((start) => start === first);
  return isShared && items.length > 1 ? first : undefined;
}

function splitAt(item: ListItem, column: number): Parts {
  const rows = [labelRow(item), ...item.rest.map((row) => row.text)];
  const inColumns = rows.map((text) => (text.charAt(column - 1).trim() === '' ? column : text.length));
  return {
    label: rows.map((text, index) => text.slice(0, inColumns[index]).trimEnd()).filter(Boolean),
    description: rows.map((text, index) => text.slice(inColumns[index])).filter(Boolean),
  };
}

function splitByStyle(item: ListItem, width: number, cols: number): Parts {
  const labelIsMuted = isMutedAt(item.row, item.labelStart);
  const parts: Parts = { label: [], description: [] };
  let above: LayoutRow | undefined;
  for (const row of [item.row, ...item.rest]) {
    const text = above ? row.text : labelRow(item);
    const wraps =
      !above ||
      (!item.number && row.indent < item.labelStart - 1) ||
      wrapsLabel(above, row, width, labelIsMuted);
    const inLabel = parts.description.length === 0 && wraps;
    const from = above ? row.indent : item.labelStart;
    const end = inLabel ? (descriptionStart(row, from, labelIsMuted) ?? text.length) : 0;
    // The terminal itself breaks a row wherever it ends.
    const start =
      inLabel && above && row.indent === 0 && cellWidth(above.text) >= cols ? parts.label.pop() : '';
    if (end > from) parts.label.push(start + text.slice(0, end).trimEnd());
    if (end < text.length) parts.description.push(text.slice(end));
    above = row;
  }
  return parts;
}

/** A wrap keeps a few columns spare in some programs, so a row in the label's own style gets the benefit. */
const WRAP_SLACK = 6;

function wrapsLabel(above: LayoutRow, row: LayoutRow, width: number, labelIsMuted: boolean): boolean {
  if (labelIsMuted && isKeyHint(row.text)) return false;
  return mustHaveWrapped(above.text, row.text, labelIsMuted ? width : width - WRAP_SLACK);
}

function descriptionStart(row: LayoutRow, from: number, labelIsMuted: boolean): number | undefined {
  if (!labelIsMuted) return firstMuted(row, from);
  const separator = row.text.slice(from).search(/(?<=^| )·(?: |$)/);
  return separator < 0 ? undefined : from + separator;
}

function labelRow({ row, labelStart }: ListItem): string {
  return ' '.repeat(labelStart) + row.text.slice(labelStart);
}
