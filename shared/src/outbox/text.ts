import type { Pane } from '../protocol/pane.ts';
import { isUnfinished, type OutboxEntry } from './entry.ts';

/** The text that it puts through, also where that stood in the pane already. */
export function carriedText({ action, words, text }: OutboxEntry): string {
  return action === 'message' ? words : (text ?? '');
}

/** A screen wraps and indents text, so white space does not count. */
function squeezed(text: string): string {
  return text.replace(/\s/g, '');
}

export function isSameText(a: string, b: string): boolean {
  return squeezed(a) !== '' && squeezed(a) === squeezed(b);
}

/** Whether the unsent text in a pane is this reply's, or as much of it as was typed. */
export function standsIn(sent: OutboxEntry, pane: Pick<Pane, 'uid' | 'draft'> | undefined): boolean {
  if (pane?.uid !== sent.uid || !pane.draft) return false;
  if (isUnfinished(sent)) return squeezed(carriedText(sent)).startsWith(squeezed(pane.draft));
  return sent.fate.state === 'delivered' && isSameText(carriedText(sent), pane.draft);
}
