import type { Reply } from '@beckon/shared/client/reply';
import type { InputAction } from '@beckon/shared/protocol/input';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Fate } from '@beckon/shared/ui/fate';

export type Question = Pick<Pane, 'prompt_id' | 'prompt' | 'context' | 'options'>;

/** A reply as it is stored, from before it is sent until the person has seen how it ended. */
export interface SentReply {
  readonly id: string;
  readonly uid: string;
  readonly action: InputAction;
  readonly paneLabel: string;
  readonly sentAt: number;
  /** Left out where it may hold a secret. */
  readonly reply?: Reply;
  /** What was sent, as the person would say it. */
  readonly words: string;
  /** The part that the person wrote, which stays a draft until it has been typed. */
  readonly text?: string;
  readonly question?: Question;
  /** Of an answer that came too late: what stood in its question's place, or null for nothing. */
  readonly replacedBy?: Question | null;
  readonly fate: Fate;
}

export function questionOf({ prompt_id, prompt, context, options }: Pane): Question | null {
  return prompt_id === undefined ? null : { prompt_id, prompt, context, options };
}

export function isOpen({ fate }: SentReply): boolean {
  return fate.state === 'sending' || fate.state === 'unheard';
}

/** Whether it ended, or may have ended, otherwise than the person meant. */
export function needsAttention({ fate }: SentReply): boolean {
  return !['sending', 'confirmed', 'delivered'].includes(fate.state);
}

/** It moved a list on, and answered nothing. */
export function onlyScrolled({ reply, fate }: SentReply): boolean {
  return reply?.action === 'answer' && reply.request.scroll === true && fate.state === 'confirmed';
}

/** The text that it puts through, also where that stood in the pane already. */
export function carriedText({ action, words, text }: SentReply): string {
  return action === 'message' ? words : (text ?? '');
}

/** A screen wraps and indents text, so white space does not count. */
function squeezed(text: string): string {
  return text.replace(/\s/g, '');
}

export function isSameText(a: string, b: string): boolean {
  return squeezed(a) !== '' && squeezed(a) === squeezed(b);
}

/** Typing began, and was not seen to end. */
export function isUnfinished({ fate }: SentReply): boolean {
  return fate.state === 'incomplete' || fate.state === 'unknown';
}

/** Whether the unsent text in a pane is this reply's, or as much of it as was typed. */
export function standsIn(sent: SentReply, pane: Pane | undefined): boolean {
  if (pane?.uid !== sent.uid || !pane.draft) return false;
  if (isUnfinished(sent)) return squeezed(carriedText(sent)).startsWith(squeezed(pane.draft));
  return sent.fate.state === 'delivered' && isSameText(carriedText(sent), pane.draft);
}
