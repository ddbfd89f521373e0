import type { Style } from '../../terminal/screen.ts';
import type { RowRange } from '../reading.ts';
import { isBlank, type Layout, type LayoutRow, wrapWidth } from '../text/layout.ts';
import { isMuted, isMutedAt, styleAt, typedText } from '../text/styles.ts';
import { isKeyHint } from '../text/wording.ts';
import { brokeWord, mustHaveWrapped } from '../text/wrapping.ts';
import { holdsCursor } from './text-field.ts';

export interface FoundComposer {
  /** With the lines above and below it. */
  readonly rows: RowRange;
  /** The sign before the text, which in some agents shows a mode. */
  readonly sign: string;
  readonly draft: string;
  readonly hasCursor: boolean;
  /** The rows around it that tell the agent's state. */
  readonly footer: readonly LayoutRow[];
}

/** A rule and a row for the mode may stand above a composer that has no border. */
const MOST_ROWS_TO_RULE = 4;

/** The lowest text field that starts with one of `signs` and stands between two rules or in a box. */
export function findComposer(layout: Layout, signs: readonly string[]): FoundComposer | undefined {
  // An agent indents what it quotes, so only its own lines start at the edge.
  const rules = layout.rows.filter((row) => row.rule && row.rule !== 'dashed' && row.indent === 0);
  for (let index = rules.length - 1; index > 0; index--) {
    const [above, below] = [rules[index - 1], rules[index]];
    if (!above || !below || above.rule === 'box-bottom' || below.rule === 'box-top') continue;
    const inside = layout.rows.slice(above.y + 1, below.y);
    const first = inside[0];
    if (
      !first ||
      isBlank(first) ||
      first.indent > Math.max(first.depth * 2, above.text.startsWith('▄') ? 1 : 0)
    )
      continue;
    const sign = first.text.charAt(first.indent);
    if (!signs.includes(sign) || first.text.charAt(first.indent + 1).trim() !== '') continue;
    const textStart = first.indent + 2;
    if (inside.slice(1).some((row) => isOutOfPlace(row, textStart))) continue;
    const top = above.text.startsWith('▄') ? ruleAbove(layout, above.y) : above.y;
    return {
      rows: { top, bottom: below.y },
      sign,
      draft: readDraft(layout, inside, textStart),
      hasCursor: inside.some((row) => holdsCursor(layout, row, textStart)),
      footer: [...layout.rows.slice(top + 1, above.y), ...layout.rows.slice(below.y + 1)],
    };
  }
  return undefined;
}

/** A text field with no border. Sent messages look the same, so it must show a cursor or its placeholder. */
export function findOpenComposer(
  layout: Layout,
  signs: readonly string[],
  placeholder: RegExp,
): FoundComposer | undefined {
  const isSigned = ({ text, indent, depth }: LayoutRow): boolean =>
    indent <= 1 &&
    depth === 0 &&
    signs.includes(text.charAt(indent)) &&
    text.charAt(indent + 1).trim() === '';
  const startsBar = ({ y, bar }: LayoutRow): boolean =>
    signs.includes('▌') && bar === 0 && layout.rows[y - 1]?.bar !== 0;
  const first = layout.rows.findLast((row) => !isBlank(row) && (isSigned(row) || startsBar(row)));
  if (!first) return undefined;
  const textStart = (first.bar ?? first.indent) + 2;
  const rest = layout.rows.slice(first.y);
  const outside = rest.findIndex((row) => row !== first && !isBlank(row) && row.indent < textStart);
  const candidates = rest.slice(0, outside < 0 ? undefined : outside);
  const isMenu = /^\d+\. /.test(first.text.slice(textStart)) && !layout.cursor.visible;
  const cursorRow =
    isMenu || (isSigned(first) && styleAt(first, first.indent)?.dim)
      ? undefined
      : candidates.find((row) => holdsCursor(layout, row, textStart));
  if (!cursorRow && !placeholder.test(first.text.slice(textStart).trim())) return undefined;

  const end = candidates.findIndex((row) => row.y > (cursorRow ?? first).y && isBlank(row));
  const inside = candidates.slice(0, end < 0 ? undefined : end);
  const [top, bottom] = [ruleAbove(layout, first.y), first.y + inside.length - 1];
  return {
    rows: { top, bottom },
    sign: first.text.charAt(textStart - 2),
    draft: readDraft(layout, inside, textStart, isMuted),
    hasCursor: cursorRow !== undefined,
    footer: [...layout.rows.slice(top + 1, first.y), ...layout.rows.slice(bottom + 1)],
  };
}

function ruleAbove({ rows }: Layout, y: number): number {
  const near = rows.slice(Math.max(0, y - MOST_ROWS_TO_RULE), y);
  const isEdge = (row: LayoutRow): boolean => row.rule === 'solid' && /^─+$/.test(row.text);
  return near.findLast(isEdge)?.y ?? y;
}

/** Rows that no draft has: these rules enclose a transcript or the end of a dialog. */
function isOutOfPlace(row: LayoutRow, textStart: number): boolean {
  if (isBlank(row)) return false;
  const isGrey = isMutedAt(row, row.indent) && !styleAt(row, row.indent)?.dim;
  return row.indent < textStart || (isGrey && isKeyHint(row.text));
}

export function readDraft(
  layout: Layout,
  rows: readonly LayoutRow[],
  textStart: number,
  isGhost?: (style?: Style) => boolean,
): string {
  let draft = '';
  let above: LayoutRow | undefined;
  for (const row of rows) {
    const width = wrapWidth(layout, row, 2);
    if (above && !brokeWord(above.text, row.text, width)) {
      draft += !isBlank(row) && mustHaveWrapped(above.text, row.text, width) ? ' ' : '\n';
    }
    draft += typedText(row, textStart, isGhost);
    above = row;
  }
  return draft.trim();
}
