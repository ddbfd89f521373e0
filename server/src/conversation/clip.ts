import { stripVTControlCharacters } from 'node:util';
import type { ConversationEntry } from '@beckon/shared/protocol/conversation';
import { redactText } from '../terminal/redact.ts';

/** A long plan or a new file fits. */
export const MAX_TEXT = 64_000;
export const MAX_OUTPUT = 8000;
export const MAX_LABEL = 200;
/** Redaction looks this far past a cut, so that it knows a secret that the cut would halve. */
const CUT_MARGIN = 4000;

/** The clone lets go of the whole text, which a slice would keep in memory. */
function redactedStart(text: string, length: number): string {
  return structuredClone(redactText(text.slice(0, length + CUT_MARGIN)).slice(0, length));
}

export function clip(text: string): Pick<ConversationEntry, 'text' | 'clipped'> {
  return { text: redactedStart(text, MAX_TEXT), clipped: text.length > MAX_TEXT || undefined };
}

export function label(text: string): string {
  return redactedStart(text.trim(), MAX_LABEL).replace(/\s+/g, ' ');
}

/** A command says how it ended at its end, so the middle is what goes. */
export function clipOutput(raw: string): string {
  const text = stripVTControlCharacters(raw).trimEnd();
  if (text.length <= MAX_OUTPUT) return redactedStart(text, MAX_OUTPUT);
  const half = MAX_OUTPUT / 2;
  const end = structuredClone(redactText(text.slice(-half - CUT_MARGIN)).slice(-half));
  return `${redactedStart(text, half)}\n[${text.length - MAX_OUTPUT} characters left out]\n${end}`;
}
