import type { AgentReport, PendingCall } from '../core.ts';
import type { Question } from '../detect/reading.ts';
import { completeWith } from './match-call.ts';
import { shownText } from './shown-text.ts';

/** A longer call leaves its card partial: every event about the pane would carry it. */
export const MAX_CONTEXT_LENGTH = 65_536;
const MAX_REPORTED_CALLS = 32;
/** Calls that were made together are all reported by the first of these. A transcript may be written late. */
const LOOK_AFTER_MS = [250, 750, 2000] as const;

interface Card {
  readonly promptId: string;
  readonly context: string;
  /** What each provider gave. Unset until the first look. */
  provided?: readonly (readonly PendingCall[])[];
  whole?: string;
}

/** Completes a pane's cut-off card, while exactly one pending call matches all that the card shows. */
export class Completer {
  readonly #provide: () => Promise<(readonly PendingCall[])[]>;
  readonly #changed: () => void;
  #reported: PendingCall[] = [];
  /** More were reported than are kept, so no match is known to be the only one. */
  #hasOverflowed = false;
  #card: Card | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(provide: () => Promise<(readonly PendingCall[])[]>, changed: () => void) {
    this.#provide = provide;
    this.#changed = changed;
  }

  contextOf(promptId: string | undefined): string | undefined {
    return this.#card?.promptId === promptId ? this.#card?.whole : undefined;
  }

  report({ state, call }: AgentReport): void {
    if (state === 'prompted' || state === 'done' || state === 'failed') {
      this.#reported = [];
      this.#hasOverflowed = false;
    }
    if (!call) return;
    if (this.#reported.length < MAX_REPORTED_CALLS) this.#reported.push(shownCall(call));
    else this.#hasOverflowed = true;
    this.#match();
  }

  /** Takes the question that is open now, if any. */
  follow(promptId: string | undefined, question: Question | undefined): void {
    const before = this.#card;
    if (before?.promptId === promptId && before?.context === question?.context) return;
    // No hook tells of a refusal, so a call is taken for settled when its dialog goes.
    if (before && before.promptId !== promptId) this.#settle(before.context);
    clearTimeout(this.#timer);
    this.#card = promptId && question ? { promptId, context: question.context } : undefined;
    if (this.#card && question && lacksOnlyContext(question)) this.#lookLater(this.#card, 0);
  }

  #settle(context: string): void {
    const [call, ...others] = this.#reported.filter((reported) => completeWith(context, reported));
    if (others.length === 0) this.#reported = this.#reported.filter((reported) => reported !== call);
  }

  #lookLater(card: Card, round: number): void {
    const wait = LOOK_AFTER_MS[round];
    if (wait === undefined) return;
    this.#timer = setTimeout(async () => {
      const provided = await this.#provide();
      if (this.#card !== card) return;
      card.provided = provided.map((calls) => calls.map(shownCall));
      this.#match();
      this.#lookLater(card, round + 1);
    }, wait).unref();
  }

  #match(): void {
    const card = this.#card;
    if (!card?.provided) return;
    // Each source words a diff in its own way, so calls are counted within one.
    const matches = [this.#reported, ...card.provided].map((calls) =>
      calls.flatMap((call) => completeWith(card.context, call) ?? []),
    );
    const [first] = matches.flat();
    const isOnlyOne = !this.#hasOverflowed && matches.every((found) => found.length <= 1);
    const whole = first && isOnlyOne && first.length <= MAX_CONTEXT_LENGTH ? first : undefined;
    if (whole === card.whole) return;
    card.whole = whole;
    this.#changed();
  }
}

/** A permission's last option refuses, or asks what to do instead. Without that one in sight, options are cut too. */
function lacksOnlyContext({ partial, entry, options }: Question): boolean {
  const last = options.at(-1);
  return partial && entry.kind === 'list' && !entry.scrolls && Boolean(last?.refuses || last?.takes_text);
}

function shownCall({ name, text, notes }: PendingCall): PendingCall {
  return { name, text: shownText(text), notes: notes?.map(shownText) };
}
