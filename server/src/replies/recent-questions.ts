import type { Pane } from '@beckon/shared/protocol/pane';

const MAX_QUESTIONS = 500;

export type Asked = Pick<Pane, 'prompt' | 'context' | 'secret'>;

/** Lets the audit say which question a late answer was for, and whether that answer is a secret. */
export class RecentQuestions {
  readonly #questions = new Map<string, Asked>();

  note({ prompt_id, prompt, context, secret }: Pane): void {
    if (prompt_id === undefined) return;
    this.#questions.set(prompt_id, { prompt, context, secret });
    const [oldest] = this.#questions.keys();
    if (this.#questions.size > MAX_QUESTIONS && oldest) this.#questions.delete(oldest);
  }

  get(promptId: string | undefined): Asked | undefined {
    return promptId === undefined ? undefined : this.#questions.get(promptId);
  }
}
