import type { Option } from '../reading.ts';
import { meaningOf } from '../text/wording.ts';

/** A menu that was printed once and is answered by typing an item's key. */
export interface PrintedMenu {
  readonly options: readonly Option[];
  readonly replies: readonly string[];
  /** The index of its first line. */
  readonly first: number;
  /** Its first items have scrolled away. */
  readonly partial: boolean;
  /** Numbered as `1.`, which lists in prose are too. */
  readonly mayBeProse: boolean;
}

interface Item {
  readonly key: string;
  readonly label: string;
}

const KEY = String.raw`(?:[(\[](\d{1,3}|[a-zA-Z])[)\]]|(\d{1,3})(?:[.):]| -)|([a-zA-Z])\))`;
const FIRST_ITEM = new RegExp(String.raw`^\s*(?:[*>] +)?${KEY}\s+\S`);
const EVERY_ITEM = new RegExp(String.raw`(?:^\s?(?:[*>] +)?|\s\s|\t)${KEY}\s(?=\s*\S)`, 'g');
const RULED_LINE = /^\s*[-=_*─]*$/;
const MOST_DESCRIPTION_LINES = 3;

/** The menu that `lines` end with, in one column or several. */
export function findPrintedMenu(lines: readonly string[]): PrintedMenu | undefined {
  const items: Item[] = [];
  let first = lines.length;
  let wrapped: string[] = [];
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = lines[index] ?? '';
    if (RULED_LINE.test(line)) continue;
    if (!FIRST_ITEM.test(line)) {
      if (!/^\s\s/.test(line) || wrapped.length === MOST_DESCRIPTION_LINES) break;
      wrapped.unshift(line.trim());
      continue;
    }
    const found = itemsOf([line, ...wrapped].join(' '));
    // A key that comes twice belongs to an earlier menu.
    if (found.some(({ key }) => items.some((item) => item.key === key))) break;
    items.unshift(...found);
    first = index;
    wrapped = [];
  }

  const numbers = items.map(({ key }) => Number(key)).filter(Number.isInteger);
  const lowest = Math.min(...numbers);
  const counts = Math.max(...numbers) - lowest === numbers.length - 1;
  const partial = numbers.length > 0 && lowest > 1;
  if (items.length < 2 || (numbers.length > 0 && !counts && !numbers.includes(0)) || (partial && first > 0)) {
    return undefined;
  }
  const inColumns = items.length > lines.length - first && numbers.length === items.length;
  const ordered = inColumns ? items.toSorted((a, b) => Number(a.key) - Number(b.key)) : items;
  return {
    options: ordered.map(({ label }) => ({ label, ...meaningOf(label) })),
    replies: ordered.map(({ key }) => key),
    first,
    partial,
    mayBeProse: /^\s*\d+\. /.test(lines[first] ?? ''),
  };
}

function itemsOf(line: string): Item[] {
  const text = line.trim();
  const starts = [...text.matchAll(EVERY_ITEM)];
  return starts.map((start, index) => ({
    key: start[1] ?? start[2] ?? start[3] ?? '',
    label: text.slice(start.index + start[0].length, starts[index + 1]?.index).trim(),
  }));
}
