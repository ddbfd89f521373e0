import type { Question, Reading } from './reading.ts';
import { oneLine, withoutTimers } from './text/wording.ts';

type Essentials = Pick<Question, 'type' | 'prompt' | 'form' | 'rows' | 'entry'>;

export interface QuestionParts extends Essentials, Partial<Omit<Question, keyof Essentials | 'fingerprint'>> {
  /** The context as it would read at any width. Without it, the context itself is taken. */
  readonly identity?: string;
  /** The option that is a text field, whose label is whatever has been typed into it. */
  readonly fieldAt?: number;
}

/** A question that a shape found, with what was already typed into it. */
export interface Asking {
  readonly question: Question;
  readonly draft?: string;
  readonly reveal?: Reading['reveal'];
}

/** Fills in what a shape left out, and takes the fingerprint. */
export function makeQuestion({ identity, fieldAt, ...parts }: QuestionParts): Question {
  const { type, prompt, context = '', options = [], multi = false } = parts;
  const labels = options.map((option, index) => (index === fieldAt ? '' : withoutTimers(option.label)));
  return {
    secret: false,
    partial: false,
    settleMs: 0,
    witnesses: withoutTimers(prompt) === prompt ? [prompt] : [],
    ...parts,
    context,
    options,
    multi,
    fingerprint: JSON.stringify([type, multi, withoutTimers(prompt), identity ?? context, labels]),
  };
}

export function waitingOn({
  question,
  draft,
  reveal = moreOptions(question),
}: Asking): Omit<Reading, 'agent'> {
  const shown = draft && question.secret ? '•'.repeat(draft.length) : draft;
  return {
    status: 'waiting_input',
    summary: oneLine(question.prompt),
    question,
    draft: shown || undefined,
    reveal,
  };
}

/** Moves the cursor just past the last option in sight. */
function moreOptions({ entry, options }: Question): Reading['reveal'] {
  if (entry.kind !== 'list' || !entry.scrolls || entry.focus === undefined) return undefined;
  const presses = Math.max(options.length - entry.focus, 1);
  return { label: 'More options', keys: Array.from({ length: presses }, () => 'Down') };
}
