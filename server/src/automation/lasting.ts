import type { Pane } from '@beckon/shared/protocol/pane';
import { meaningOf } from '../detect/text/wording.ts';

const GRANTS_TRUST = /\b(?:trust|remember|permanently|from now on|for ?ever)\b/i;

/** Stricter than a card's own marking, since nobody reads what a rule or the conductor picks. */
export function lasts(words: string): boolean {
  return meaningOf(words).lasting === true || GRANTS_TRUST.test(words);
}

export function optionLasts(
  { prompt = '', options = [], option_details = [] }: Pane,
  index: number,
): boolean {
  const { lasting, refuses, description = '' } = option_details[index] ?? {};
  return lasting || lasts(options[index] ?? '') || lasts(description) || (lasts(prompt) && !refuses);
}
