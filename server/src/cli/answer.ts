import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import type { AnswerRequest, ReplyOutcome } from '@beckon/shared/protocol/input';
import type { InputType, Pane, ReplyState } from '@beckon/shared/protocol/pane';
import { askAtTerminal, questionText } from './question.ts';
import { callRelay, NoAnswerError } from './relay-client.ts';

interface AnswerFlags {
  readonly promptId?: string;
  readonly text?: string;
  readonly resend?: boolean;
}

const OUTCOMES: Record<ReplyState, string> = {
  confirmed: 'Answered.',
  delivered: 'Typed, but the pane has shown no effect yet.',
  incomplete: 'The answer was stopped midway. Look at the pane.',
  unknown: 'It is not known whether the answer was typed. Look at the pane.',
};

export async function answer(id: string, values: string[], flags: AnswerFlags): Promise<void> {
  const pane = await callRelay<Pane>(`panes/${encodeURIComponent(id)}`);
  if (pane.status === 'detached') throw new Error(`Pane ${pane.pane_id} is out of reach. Nothing was typed.`);
  if (!pane.input_type) throw new Error(`Pane ${pane.pane_id} is not asking anything. Nothing was typed.`);
  if (flags.promptId !== undefined && flags.promptId !== pane.prompt_id) {
    throw new Error(
      `That question is gone, and nothing was typed. The pane now asks:\n${questionText(pane)}`,
    );
  }

  console.log(questionText(pane));
  const words = await readWords(pane, values);
  if (!words) return;

  // The ids are those of the question just shown, so the answer cannot reach one that replaces it.
  const outcome = await send(pane, {
    type: pane.input_type,
    value: answerValue(pane, pane.input_type, words),
    text: flags.text,
    prompt_id: pane.prompt_id,
    reply_id: randomUUID(),
    resend: flags.resend,
  });
  if (outcome.state === 'incomplete' || outcome.state === 'unknown') throw new Error(OUTCOMES[outcome.state]);
  console.log(OUTCOMES[outcome.state]);
}

/** Undefined when there is no answer to send. */
async function readWords(pane: Pane, values: string[]): Promise<string[] | undefined> {
  if (values.length === 1 && values[0] === '-') return [(await text(process.stdin)).replace(/\r?\n$/, '')];
  if (values.length > 0) return values;
  const typed = process.stdin.isTTY ? await askAtTerminal(pane) : undefined;
  return typed === undefined ? undefined : [typed];
}

function answerValue(
  { multi, options = [] }: Pane,
  type: InputType,
  words: string[],
): AnswerRequest['value'] {
  const whole = words.join(' ');
  if (type === 'text') return whole;
  if (type === 'confirm') return whole.trim().toLowerCase().replace(/^y$/, 'yes').replace(/^n$/, 'no');

  const optionOf = (word: string) => {
    if (/^\d+$/.test(word)) return Number(word);
    const sameLetters = options.filter((label) => label.toLowerCase() === word.toLowerCase());
    return sameLetters.length === 1 ? (sameLetters[0] ?? word) : word;
  };
  if (!multi) return optionOf(whole.trim());
  return (/^[\d\s,]*$/.test(whole) ? (whole.match(/\d+/g) ?? []) : words).map(optionOf);
}

async function send(pane: Pane, body: AnswerRequest): Promise<ReplyOutcome> {
  try {
    return await callRelay<ReplyOutcome>(`panes/${encodeURIComponent(pane.uid)}/input`, {
      method: 'POST',
      body,
    });
  } catch (error) {
    throw error instanceof NoAnswerError ? new Error(`${error.message} ${OUTCOMES.unknown}`) : error;
  }
}
