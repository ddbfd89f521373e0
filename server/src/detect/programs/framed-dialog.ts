import { CAUTIOUS_DIALOG_RULES } from '../agents/adapter.ts';
import { type DialogFrame, findOverlayDialog, findPanelDialog } from '../dialogs/frame.ts';
import { readDialog } from '../dialogs/read-dialog.ts';
import type { Asking } from '../question.ts';
import type { Observation } from '../reading.ts';
import { isButtonRow } from '../shapes/lit-choices.ts';
import type { Layout } from '../text/layout.ts';
import { isKeyHint, UNTITLED_CHOICE } from '../text/wording.ts';
import { isWork, takesInput } from './drawn-list.ts';

/** A dialog in a box, beside a bar or over other content, in a program that has no adapter. */
export function readFramedDialog({ screen }: Observation, layout: Layout): Asking | undefined {
  const { pointers } = CAUTIOUS_DIALOG_RULES;
  const overlay = findOverlayDialog(screen, pointers);
  const frame = overlay ?? findPanelDialog(layout, pointers);
  // A composer or a prompt under the frame shows that it is only quoted, or was answered.
  if (!frame || frame.below.some((row) => row.side === undefined && !overlay && takesInput(row)))
    return undefined;
  // So does a cursor that was left blinking below it.
  const { visible, y } = layout.cursor;
  if (!overlay && visible && y > frame.control.rows.bottom && layout.rows[y]?.side === undefined)
    return undefined;
  const asking = readDialog(CAUTIOUS_DIALOG_RULES, frame);
  return isBelievable(frame, asking) ? asking : undefined;
}

/** Composers, status panels and tool output have frames too. A dialog has a question, and says how to answer. */
function isBelievable({ control, above, below, edge }: DialogFrame, { question }: Asking): boolean {
  const hasWords = question.prompt !== UNTITLED_CHOICE;
  const asks = hasWords && /[?？:]$/.test(question.prompt);
  const hasHint = [...above.slice(-2), ...below].some((row) => isKeyHint(row.text) && !isWork(row));
  const offers = hasHint || below.some(isButtonRow) || edge === 'overlay';
  switch (control.kind) {
    case 'list':
      return control.items.length > 1 && (offers || asks || control.items[0]?.number !== undefined);
    case 'lit':
      return hasWords && (control.horizontal || (offers && control.options.length > 1));
    case 'field':
      return (
        hasWords && offers && (asks || edge === 'overlay' || below.some((row) => row.side !== undefined))
      );
    case 'page':
      return hasWords;
  }
}
