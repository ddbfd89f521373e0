import { createHash, randomUUID } from 'node:crypto';
import type { ReportedPrompt } from '@beckon/shared/protocol/gateway';
import { makeQuestion } from '../../detect/question.ts';
import type { Question } from '../../detect/reading.ts';
import { asksForSecret, meaningOf, UNTITLED_CHOICE } from '../../detect/text/wording.ts';
import { cleanName, cleanText } from './text.ts';

const MAX_TEXT_LENGTH = 4000;
const MAX_CONTEXT_LENGTH = 32_000;
const MAX_LABEL_LENGTH = 500;
const TYPES = { yn: 'confirm', menu: 'choice', text: 'text' } as const;
const UNTITLED = { yn: 'Go ahead?', menu: UNTITLED_CHOICE, text: 'Enter an answer' };

/** One asking of a reporter's question, fit to show and to store. */
export interface Prompt extends Pick<Question, 'type' | 'context' | 'secret' | 'partial'> {
  /** The reporter's name for it, which it may use again. */
  readonly id: string;
  /** Of the id and the words as they came: redaction and cuts may make two questions read alike. */
  readonly digest: string;
  readonly occurrence: string;
  readonly text: string;
  readonly labels: readonly string[];
  /** What the reporter gets for each option, or for yes and then no. */
  readonly selections: readonly string[];
}

/** `details` stand in for a missing text. */
export function readPrompt(reported: ReportedPrompt, details: string): Prompt {
  const { id, kind } = reported;
  const text = reported.text?.trim() || details.trim() || UNTITLED[kind];
  const context = reported.context ?? '';
  const choices = reported.choices ?? [];
  const labels = kind === 'menu' ? choices.map(({ key, label }) => label?.trim() || key) : [];
  const keys = choices.map(({ key }) => key);
  const words = JSON.stringify([id, kind, text, context, labels, keys, reported.secret]);
  return {
    id,
    digest: createHash('sha256').update(words).digest('base64url'),
    occurrence: randomUUID(),
    type: TYPES[kind],
    text: cleanText(text, MAX_TEXT_LENGTH),
    context: cleanText(context, MAX_CONTEXT_LENGTH),
    labels: labels.map((label) => cleanName(label, MAX_LABEL_LENGTH)),
    selections: kind === 'yn' ? yesAndNo(keys) : keys,
    secret: kind === 'text' && (reported.secret ?? asksForSecret(text)),
    partial:
      text.length > MAX_TEXT_LENGTH ||
      context.length > MAX_CONTEXT_LENGTH ||
      labels.some((label) => label.length > MAX_LABEL_LENGTH),
  };
}

export function questionOf(prompt: Prompt): Question {
  const { type, text, context, labels, selections, secret, partial, occurrence } = prompt;
  return makeQuestion({
    type,
    prompt: text,
    context,
    options: labels.map((label) => ({ label, ...meaningOf(label) })),
    secret,
    partial,
    identity: occurrence,
    // It stands on no screen, so no output can end it.
    form: 'dialog',
    witnesses: [],
    rows: { top: 0, bottom: 0 },
    entry: { kind: 'handed', selections },
  });
}

/** A reporter that spells them in its own way gets its own spelling back. */
function yesAndNo(keys: readonly string[]): string[] {
  return [keys.find((key) => /^y(es)?$/i.test(key)) ?? 'yes', keys.find((key) => /^no?$/i.test(key)) ?? 'no'];
}
