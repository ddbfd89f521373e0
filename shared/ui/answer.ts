import type { AnswerRequest } from '../src/protocol/input.ts';
import type { Pane } from '../src/protocol/pane.ts';

export type Answer = Pick<AnswerRequest, 'type' | 'value' | 'text' | 'resend' | 'replace_draft' | 'scroll'>;

/** As much of a pane as answering it takes. */
export type AnsweredPane = Pick<
  Pane,
  'uid' | 'prompt_id' | 'prompt' | 'context' | 'options' | 'secret' | 'pause'
>;

/** An answer being written. `option` is the number of the option that the text goes with. */
export interface AnswerDraft {
  readonly text: string;
  readonly option?: number;
  /** Of a multi-select. Undefined until the person ticks a box: so long, the ticks on the screen count. */
  readonly ticked?: readonly number[];
}

/** The part of an answer that the person wrote. */
export function writtenPart({ type, value, text }: Answer): string | undefined {
  return type === 'text' ? String(value) : text;
}

/** A pause asks for no approval. */
export function yesWord({ pause }: AnsweredPane): string {
  return pause ? 'Continue' : 'Approve';
}

/** An answer as the person would say it. A secret is never repeated. */
export function answerInWords(pane: AnsweredPane, { type, value, text, scroll }: Answer): string {
  if (pane.secret) return 'A secret';
  if (type === 'confirm') return value ? yesWord(pane) : 'Cancel';
  if (type === 'text') return String(value) || 'Enter';
  const labels = [value].flat().map((option) => pane.options?.[Number(option) - 1] ?? String(option));
  const chosen = labels.join(', ') || 'None';
  const words = text ? `${chosen}: ${text}` : chosen;
  return scroll ? `${words}, then more options` : words;
}
