import type { RowRange } from '../reading.ts';
import { isBlank, type Layout, type LayoutRow, wrapWidth } from '../text/layout.ts';
import { isMutedAt, styleAt, typedText } from '../text/styles.ts';
import { isKeyHint } from '../text/wording.ts';
import { brokeWord, mustHaveWrapped } from '../text/wrapping.ts';

export interface FoundComposer {
  /** With the lines above and below it. */
  readonly rows: RowRange;
  /** The sign before the text, which in some agents shows a mode. */
  readonly sign: string;
  readonly draft: string;
}

/** The lowest text field that starts with one of `signs` and stands between two rules or in a box. */
export function findComposer(layout: Layout, signs: readonly string[]): FoundComposer | undefined {
  // An agent indents what it quotes, so only its own lines start at the edge.
  const rules = layout.rows.filter((row) => row.rule && row.rule !== 'dashed' && row.indent === 0);
  for (let index = rules.length - 1; index > 0; index--) {
    const [above, below] = [rules[index - 1], rules[index]];
    if (!above || !below || above.rule === 'box-bottom' || below.rule === 'box-top') continue;
    const inside = layout.rows.slice(above.y + 1, below.y);
    const first = inside[0];
    if (!first || isBlank(first) || first.indent > first.depth * 2) continue;
    const sign = first.text.charAt(first.indent);
    if (!signs.includes(sign) || first.text.charAt(first.indent + 1).trim() !== '') continue;
    const textStart = first.indent + 2;
    if (inside.slice(1).some((row) => isOutOfPlace(row, textStart))) continue;
    return { rows: { top: above.y, bottom: below.y }, sign, draft: readDraft(layout, inside, textStart) };
  }
  return undefined;
}

/** Rows that no draft has: these rules enclose a transcript or the end of a dialog. */
function isOutOfPlace(row: LayoutRow, textStart: number): boolean {
  if (isBlank(row)) return false;
  const isGrey = isMutedAt(row, row.indent) && !styleAt(row, row.indent)?.dim;
  return row.indent < textStart || (isGrey && isKeyHint(row.text));
}

function readDraft(layout: Layout, rows: readonly LayoutRow[], textStart: number): string {
  let draft = '';
  let above: LayoutRow | undefined;
  for (const row of rows) {
    const width = wrapWidth(layout, row, 2);
    if (above && !brokeWord(above.text, row.text, width)) {
      draft += !isBlank(row) && mustHaveWrapped(above.text, row.text, width) ? ' ' : '\n';
    }
    draft += typedText(row, textStart);
    above = row;
  }
  return draft.trim();
}
