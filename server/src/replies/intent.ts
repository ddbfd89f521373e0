import type { InputAction } from '@beckon/shared/protocol/input';
import type { RowRange } from '../detect/reading.ts';
import type { Moment, PaneState } from '../panes/pane-state.ts';
import type { TypedMessage } from '../panes/turn-starters.ts';
import type { RelayError } from '../relay-error.ts';
import type { TypingGuard } from '../sources/source.ts';
import type { Step } from './plans/step.ts';

/** One kind of input: when it may be sent, what is typed, and how its effect shows. */
export interface Intent {
  readonly action: InputAction;
  /** The question that it answers. */
  readonly promptId?: string;
  /** It takes the place of what was typed at the desk, which the audit must then keep. */
  readonly replacesDraft?: boolean;
  /** It may start a turn. */
  readonly message?: Omit<TypedMessage, 'replyId'>;
  /** The request in words, for the audit of a refusal. `isText` if a person typed it, so it may be a secret. */
  readonly wording: { readonly value: string | null; readonly isText: boolean };
  /** Throws the refusal, if this pane does not take it now. */
  plan(moment: Moment): Plan;
  /** The refusal for a pane whose program has ended. */
  tooLate(): RelayError;
}

export interface Plan {
  readonly steps: readonly Step[];
  /** What is sent, in words, where the request's own are not the best. */
  readonly said?: string;
  /** No key goes before this time, unless a later plan says so. */
  readonly notBefore?: number;
  /** Only the program's own word confirms it: its question may go for another reason. */
  readonly awaitsAck?: boolean;
  guard(moment: Moment): TypingGuard;
  /** Whether a later step may go on, beside its own condition. */
  holds?(moment: Moment, step: Step): boolean;
  /** `before` is the moment of the last step. */
  tookEffect(before: Moment, now: PaneState & { screenId: string }): boolean;
}

/** The question and the composer: whatever keys could go to. */
export function inputRows({ reading }: Moment): TypingGuard {
  const ranges = [reading.question?.rows, reading.composer?.rows];
  return { rows: ranges.filter((range): range is RowRange => range !== undefined) };
}
