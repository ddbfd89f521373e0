import { isBlank, type Layout } from '../text/layout.ts';
import { isMuted } from '../text/styles.ts';
import { type FoundComposer, readDraft } from './composer.ts';
import { BAR_END } from './panel.ts';

/** A text field beside a bar that ends in a foot. Its last row names the model and the mode. */
export function findBarredComposer(layout: Layout): FoundComposer | undefined {
  const foot = layout.rows.findLast((row) => row.text.charAt(row.indent) === BAR_END);
  if (!foot) return undefined;
  const top = layout.rows.findLastIndex((row) => row.y < foot.y && row.bar !== foot.indent) + 1;
  const inside = layout.rows.slice(top, foot.y);
  // A narrow pane wraps the last row, and a blank row sets it apart from the text.
  const end = inside.findLastIndex(isBlank);
  if (end < 0) return undefined;
  const { cursor } = layout;
  return {
    rows: { top, bottom: foot.y },
    sign: '',
    draft: readDraft(layout, inside.slice(0, end), foot.indent + 3, isMuted),
    hasCursor: cursor.visible && cursor.y >= top && cursor.y < foot.y,
    footer: [...inside.slice(end + 1), ...layout.rows.slice(foot.y + 1)],
  };
}
