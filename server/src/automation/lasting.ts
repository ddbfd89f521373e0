import type { Pane } from '@beckon/shared/protocol/pane';
import { meaningOf } from '../detect/text/wording.ts';

const GRANTS_TRUST = /\b(?:trust|remember|permanently|from now on|for ?ever)\b/i;
const SET_UP = /^(?:select|switch|choose) (?:a |the )?model\b|\b(?:login method|use this API key)\b/i;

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

/** An agent's own question about its model or its login. It keeps the answer, whichever that is. */
export function setsUpAgent({ agent, prompt = '', options = [] }: Pane): boolean {
  return (
    agent !== null &&
    (SET_UP.test(prompt) || options.some((label) => /^(?:sign|log) ?in with\b/i.test(label)))
  );
}
