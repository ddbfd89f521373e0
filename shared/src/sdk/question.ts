export interface QuestionOptions {
  readonly prompt: string;
  /** What is being approved: the command, diff or plan. */
  readonly context?: string;
  /** Without it the question waits for ever. */
  readonly timeoutMs?: number;
  /** Withdraws the question, and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** How long to look for a relay: 5 s by default. A session that has found one waits through any restart. */
  readonly connectTimeoutMs?: number;
}

export interface TextQuestion extends QuestionOptions {
  readonly type: 'text';
  /** The answer is hidden as it is typed, and never stored. Left out, the prompt's words decide. */
  readonly secret?: boolean;
}

export interface ConfirmQuestion extends QuestionOptions {
  readonly type: 'confirm';
}

export interface ChoiceQuestion<Option extends string = string> extends QuestionOptions {
  readonly type: 'choice';
  readonly options: readonly Option[];
}

export type Question = TextQuestion | ConfirmQuestion | ChoiceQuestion;

/** The text, true or false, or the chosen option. */
export type AnswerTo<Asked extends Question> =
  Asked extends ChoiceQuestion<infer Option> ? Option : Asked extends ConfirmQuestion ? boolean : string;

/** The question as the gateway takes it. */
export function promptOf(question: Question, id: string): object {
  const common = { id, text: question.prompt, context: question.context };
  switch (question.type) {
    case 'text':
      return { ...common, kind: 'text', secret: question.secret };
    case 'confirm':
      return { ...common, kind: 'yn' };
    case 'choice': {
      checkOptions(question.options);
      const choices = question.options.map((label, index) => ({ key: String(index + 1), label }));
      return { ...common, kind: 'menu', choices };
    }
    default:
      throw new TypeError('A question\'s type must be "text", "confirm" or "choice".');
  }
}

function checkOptions(options: readonly string[]): void {
  const labels = options.map((option) => option.trim());
  if (labels.includes('')) throw new TypeError('An option is empty.');
  const repeated = labels.find((label, index) => labels.indexOf(label) !== index);
  if (repeated) throw new TypeError(`The option "${repeated}" is given twice.`);
}

export function answerOf<Asked extends Question>(question: Asked, selection: string): AnswerTo<Asked> {
  if (question.type === 'choice') return question.options[Number(selection) - 1] as AnswerTo<Asked>;
  return (question.type === 'confirm' ? selection === 'yes' : selection) as AnswerTo<Asked>;
}
