import type { AnswerRequest } from '@beckon/shared/protocol/input';
import type { Question } from '../../detect/reading.ts';
import { invalid } from './refusals.ts';

/** A request's value, checked against its question. */
export type Answer =
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'confirm'; readonly yes: boolean }
  | {
      readonly type: 'choice';
      readonly picks: readonly number[];
      readonly text?: string;
      readonly scroll?: boolean;
    };

const CONTROL = /[^\P{Cc}\n\t]/u;

export function checkAnswer(question: Question, { type, value, text, scroll }: AnswerRequest): Answer {
  if (type !== question.type) {
    const offer = question.type === 'choice' ? ` ${offered(question)}` : '';
    throw invalid('type', `this question takes "${question.type}", not "${type}".${offer}`);
  }
  const scrolls = question.multi && question.entry.kind === 'list' && question.entry.scrolls;
  if (scroll && !scrolls) throw invalid('scroll', 'only a multi-select with options out of sight scrolls.');
  if (type === 'choice') return { ...checkChoice(question, value, text), scroll };
  if (text) throw invalid('text', `a ${type} answer takes only "value".`);
  if (type === 'confirm') return { type, yes: checkConfirm(value) };
  if (typeof value !== 'string') throw invalid('value', 'a text answer must be a string.');
  return { type, text: checkText('value', value) };
}

/** The answer in words, for the audit log. */
export function describeAnswer(question: Question, answer: Answer): string {
  if (answer.type === 'text') return answer.text;
  if (answer.type === 'confirm') return answer.yes ? 'yes' : 'no';
  const labels = answer.picks.map((pick) => question.options[pick]?.label).join(', ') || 'nothing';
  const words = answer.text === undefined ? labels : `${labels}: ${answer.text}`;
  return answer.scroll ? `${words} (ticked, to see more options)` : words;
}

function checkConfirm(value: AnswerRequest['value']): boolean {
  if (typeof value === 'boolean') return value;
  if (value === 'yes' || value === 'no') return value === 'yes';
  throw invalid('value', 'expected true, false, "yes" or "no".');
}

function checkChoice(
  question: Question,
  value: AnswerRequest['value'],
  text: string | undefined,
): Extract<Answer, { type: 'choice' }> {
  if (Array.isArray(value) && !question.multi) {
    throw invalid('value', `this question takes one option, not a list. ${offered(question)}`);
  }
  const picks = [...new Set([value].flat().map((one) => findOption(question, one)))].sort((a, b) => a - b);
  const options = picks.flatMap((pick) => question.options[pick] ?? []);
  const needy = options.find((option) => option.needs_text);
  if (!text?.trim()) {
    if (needy) throw invalid('text', `"${needy.label}" needs text.`);
    return { type: 'choice', picks };
  }
  if (!needy && !options.some((option) => option.takes_text)) {
    const takers = question.options.filter((option) => option.takes_text).map(({ label }) => `"${label}"`);
    throw invalid(
      'text',
      takers.length > 0 ? `only these take text: ${takers.join(', ')}.` : 'no option takes text.',
    );
  }
  return { type: 'choice', picks, text: checkText('text', text) };
}

/** A number is a position and a string is a label, so that labels which look like numbers stay unambiguous. */
function findOption(question: Question, value: string | number | boolean): number {
  const matches = question.options.flatMap(({ label }, index) =>
    value === label || value === index + 1 ? [index] : [],
  );
  if (matches.length > 1) throw invalid('value', `several options read "${value}". Give its number.`);
  if (matches[0] === undefined)
    throw invalid('value', `${JSON.stringify(value)} is not offered. ${offered(question)}`);
  return matches[0];
}

function checkText(field: string, text: string): string {
  const normalised = text.replaceAll('\r\n', '\n');
  if (CONTROL.test(normalised)) throw invalid(field, 'control characters cannot be sent as text.');
  return normalised;
}

function offered({ options }: Question): string {
  return `The options are ${options.map(({ label }, index) => `${index + 1} "${label}"`).join(', ')}.`;
}
