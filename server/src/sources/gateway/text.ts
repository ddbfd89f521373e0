import { stripVTControlCharacters } from 'node:util';
import { shownText } from '../../signals/shown-text.ts';

/** Redaction looks this far past a cut, so that it knows a secret which the cut divides. */
const LOOK_AHEAD = 4096;
const MAX_NAME_LENGTH = 200;

/** A reporter's text without colours, control characters or secrets. What is past `limit` gives way to an ellipsis. */
export function cleanText(text: string, limit: number): string {
  const plain = stripVTControlCharacters(text.slice(0, limit + LOOK_AHEAD)).replace(/\r+\n?/g, '\n');
  const shown = shownText(plain).trimEnd();
  return text.length > limit ? `${shown.slice(0, limit).replace(/\p{Cs}$/u, '')}…` : shown;
}

export function cleanName(text: string, limit = MAX_NAME_LENGTH): string {
  return cleanText(text, limit)
    .replace(/[\n\t]+/g, ' ')
    .trim();
}
