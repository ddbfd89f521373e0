import type { Answer } from '@beckon/shared/ui/answer';
import { RelayError } from '../relay-error.ts';
import type { Asked, Option } from './question.ts';

const YES = /^(y|yes|ok|okay|approve|continue)$/;
const AGREEMENT =
  /^(?:(?:y|yes|yeah|yep|ok|okay|sure|approved?|continue|proceed|allow|lgtm|go ahead|do it)(?![\w'’-])|👍|✅)/u;
const NO = /^(n|no|cancel)$/;

/** Reads a reply in words. Words that name no option never approve anything. */
export function readAnswer(asked: Asked, text: string): Answer {
  if (asked.input_type === 'text') return { type: 'text', value: text };
  const words = plain(text);
  if (asked.input_type === 'confirm') {
    if (YES.test(words) || NO.test(words)) return { type: 'confirm', value: YES.test(words) };
    throw unclear('Reply yes or no.');
  }
  if (asked.multi) return { type: 'choice', value: readTicks(asked.options, words) };

  const named = optionNamed(asked.options, words);
  if (named) return { type: 'choice', value: named.number };
  const [yes, otherYes] = asked.options.filter(({ label, lasting }) => !lasting && /^yes\b/i.test(label));
  if (yes && !otherYes && words === 'yes') return { type: 'choice', value: yes.number };
  const [, number, note] = /^\s*(\d+): +(\S.*)$/s.exec(text) ?? [];
  const numbered = asked.options[Number(number) - 1];
  if (numbered) return { type: 'choice', value: numbered.number, text: note };

  const own = asked.options.filter(({ needs_text }) => needs_text);
  const instead = asked.options.filter(({ refuses, takes_text }) => refuses && takes_text);
  const [taker, other] = own.length > 0 ? own : instead;
  // "Yes please" must not become a refusal, nor a mistyped number an answer.
  const meansAnOption = /^\d+$/.test(words) || (taker?.refuses && AGREEMENT.test(words));
  if (!taker || other || meansAnOption)
    throw unclear('Press a button, or reply with the number of an option.');
  return { type: 'choice', value: taker.number, text };
}

function readTicks(options: readonly Option[], words: string): number[] {
  if (words === 'none' && !optionNamed(options, words)) return [];
  const names = /^\d[\d,\s]*$/.test(words)
    ? words.split(/[,\s]+/).filter(Boolean)
    : words.split(',').map(plain);
  return names.map((name) => {
    const option = optionNamed(options, name);
    if (!option) throw unclear('Reply with the numbers to tick, such as 1, 3, or with "none".');
    return option.number;
  });
}

function optionNamed(options: readonly Option[], words: string): Option | undefined {
  const [option, other] = options.filter(
    ({ label, number }) => plain(label) === words || String(number) === words,
  );
  if (other) throw unclear('That could mean two options. Press a button, or answer in Beckon.');
  return option;
}

/** A phone adds a capital and a full stop. */
function plain(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/(?<=.)[.!]$/, '');
}

function unclear(message: string): RelayError {
  return new RelayError('invalid', message);
}
