import { isHighlighted } from '../shapes/highlight.ts';
import type { LayoutRow } from '../text/layout.ts';
import { styleAt } from '../text/styles.ts';

const COUNTED = /(?<!\d)(\d+)\/(\d+)/;
const TAB = /\p{L}[\p{L}\p{N}'-]*(?: [\p{L}\p{N}'-]+)*/gu;
const NOT_A_QUESTION = /^(?:Ask|Answer Questions|Submit|Review|Confirm)$/;

/** Which of several questions a dialog is on, from the count or the lit tab in its header. */
export function stepOf(header: readonly LayoutRow[]): string | undefined {
  const [, at, of] = COUNTED.exec(header[0]?.text ?? '') ?? [];
  if (of) return of === '1' ? undefined : `${at} of ${of}`;

  const tabs = header.flatMap((row) =>
    [...row.text.matchAll(TAB)]
      .filter(([name]) => !NOT_A_QUESTION.test(name))
      .map(({ 0: name, index }) => ({
        name,
        isLit: isHighlighted(row, index) || styleAt(row, index)?.underline,
      })),
  );
  const lit = tabs.findIndex((tab) => tab.isLit);
  return tabs.length > 1 && lit >= 0 ? `${tabs[lit]?.name}, ${lit + 1} of ${tabs.length}` : undefined;
}
