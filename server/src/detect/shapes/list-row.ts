import type { LayoutRow } from '../text/layout.ts';

/** A row read as an item of a list: `❯ 2. [x] Label`, with any of the parts before the label missing. */
export interface ListRow {
  readonly row: LayoutRow;
  readonly pointer?: string;
  /** An arrow in place of the pointer says that the list goes on out of sight. */
  readonly scrolls: boolean;
  readonly number?: number;
  /** A checkbox or a radio button. */
  readonly mark?: string;
  /** Where the items of one list line up: the end of the number, the mark, or else the label. */
  readonly column: number;
  readonly labelStart: number;
}

export const POINTERS = ['❯', '›', '>', '▸', '▶', '►', '➤', '➜', '→', '»'];

const ITEM =
  /^(?:([❯›>▸▶►➤➜→»↑↓]|●(?= +\d+\. ))( *))?(?:(\d{1,3})[.)](?: +|$|(?=\p{Lu}\p{Ll})))?(?:(\[[ xX✔✓*•]\]|\([ *•xo]\)|[◯◉○●◻◼□■☐☑☒⬡⬢]) +|[✔✓] +|• )?/u;
const TICKED = /[xX✔✓*•o◉●◼■☑☒⬢]/;

export function readListRow(row: LayoutRow): ListRow | undefined {
  if (row.indent < 0 || row.rule) return undefined;
  const [prefix = '', sign, gap = '', digits, mark] = ITEM.exec(row.text.slice(row.indent)) ?? [];
  const labelStart = row.indent + prefix.length;
  // Without a space after it, ">" starts a redirection or a REPL's prompt.
  if (sign && gap === '' && !mark) return { row, scrolls: false, column: row.indent, labelStart: row.indent };
  const afterSign = row.indent + (sign ? 1 + gap.length : 0);
  const scrolls = sign === '↑' || sign === '↓';
  return {
    row,
    pointer: scrolls ? undefined : sign,
    scrolls,
    number: digits ? Number(digits) : undefined,
    mark,
    column: digits || mark ? afterSign + (digits?.length ?? 0) : labelStart,
    labelStart,
  };
}

export function isTicked(item: ListRow): boolean {
  return item.mark !== undefined && TICKED.test(item.mark);
}

export function isRadio(item: ListRow): boolean {
  return /^[●○(]/.test(item.mark ?? '');
}
