import type { AnswerRequest } from '@beckon/shared/protocol/input';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Dice } from './dice.ts';

export type Kind = 'text marker' | 'choice marker' | 'confirm marker' | 'y/n line' | 'dialog';

export const SCRIPT_KINDS: readonly Kind[] = ['text marker', 'choice marker', 'confirm marker', 'y/n line'];

/** No device ever sends this, so an agent's record shows who answered. */
export const DESK_KEY = 'k';

export interface Question {
  readonly id: string;
  readonly kind: Kind;
  /** The only words in which it differs from others of its kind. A repeat has those of the one before. */
  readonly job: string;
  readonly isRepeat: boolean;
  /** What a device sends, and what the agent must then read. */
  readonly answer: Pick<AnswerRequest, 'type' | 'value'>;
  readonly keys: string;
  /** It is answered at the keyboard, and the devices' answers leave once it is gone from the screen. */
  readonly atDesk: boolean;
  /** It is drawn where the one before stood. */
  readonly inPlace: boolean;
  /** How long the agent works before it asks, and how long it leaves the answered question on screen. */
  readonly workMs: number;
  readonly lingerMs: number;
}

interface Series {
  readonly name: string;
  readonly kinds: readonly Kind[];
  readonly count: number;
  /** The last one that was asked in a tmux server that is gone. The series opens with the same words. */
  readonly after?: Question;
}

/** Neighbours never share a right answer, so one that slips to the next question shows in the keys alone. */
export function planQuestions(dice: Dice, { name, kinds, count, after }: Series): Question[] {
  const questions: Question[] = [];
  for (let index = 0; index < count; index++) {
    const before = questions.at(-1) ?? after;
    const repeated = index === 0 || dice.oneIn(4) ? before : undefined;
    const id = `${name}-${index}`;
    const kind = repeated?.kind ?? dice.pick(kinds);
    questions.push({
      id,
      kind,
      job: repeated?.job ?? `job-${id}`,
      isRepeat: repeated !== undefined,
      ...dice.pick(answersTo(kind, id).filter(({ keys }) => keys !== before?.keys)),
      atDesk: dice.oneIn(7),
      inPlace: dice.oneIn(2),
      workMs: dice.oneIn(3) ? dice.below(200) : 0,
      lingerMs: dice.oneIn(5) ? dice.below(300) : 0,
    });
  }
  return questions;
}

/** The job that a card asks about. A line's context may name earlier ones. */
export function jobOn({ prompt = '', context = '' }: Pane): string | undefined {
  return `${context}\n${prompt}`.match(/job-[\d-]+/g)?.at(-1);
}

function answersTo(kind: Kind, id: string): Pick<Question, 'answer' | 'keys'>[] {
  if (kind === 'text marker') return [{ answer: { type: 'text', value: `for ${id}` }, keys: `for ${id}` }];
  if (kind === 'choice marker' || kind === 'dialog')
    return [1, 2, 3].map((value) => ({ answer: { type: 'choice', value }, keys: String(value) }));
  const [yes, no] = kind === 'y/n line' ? (['y', 'n'] as const) : (['yes', 'no'] as const);
  return [
    { answer: { type: 'confirm', value: true }, keys: yes },
    { answer: { type: 'confirm', value: false }, keys: no },
  ];
}
