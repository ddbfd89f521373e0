import type { AnswerRequest } from '@beckon/shared/protocol/input';
import type { Moment } from '../../panes/pane-state.ts';
import { RelayError } from '../../relay-error.ts';
import { type Intent, inputRows } from '../intent.ts';
import { planAnswer } from '../plans/answer.ts';
import type { Step } from '../plans/step.ts';

export interface EarlierAnswer {
  readonly device: string;
  /** It may yet show its effect, so it is too soon to send again. */
  readonly underWay: boolean;
}

/** `promptId` is the request's, or that of the question that was open when it came. */
export function answerIntent(
  request: AnswerRequest,
  promptId: string | undefined,
  earlierAnswer: () => EarlierAnswer | undefined,
): Intent {
  const refusal = (isAnotherOpen: boolean): RelayError => {
    const earlier = earlierAnswer();
    if (earlier)
      return new RelayError('already_answered', `This question was already answered from ${earlier.device}.`);
    if (isAnotherOpen) return new RelayError('stale_prompt', 'The pane is asking another question now.');
    return new RelayError('not_waiting', 'The pane is not waiting for an answer.');
  };

  return {
    action: 'answer',
    promptId,
    replacesDraft: request.replace_draft !== undefined,
    wording: {
      value: [String(request.value), request.text].filter((part) => part !== undefined).join(': '),
      isText: request.text !== undefined || typeof request.value !== 'boolean',
    },
    tooLate: () => refusal(false),
    plan(moment) {
      const { reading, asking, sight } = moment;
      if (!reading.question || !asking || asking.id !== promptId) throw refusal(asking !== undefined);
      const earlier = earlierAnswer();
      if (earlier && (earlier.underWay || !request.resend)) throw refusal(false);

      const { steps, said } = planAnswer(reading, request, sight.tty);
      return {
        steps: withoutTypeAhead(steps, moment),
        said,
        awaitsAck: reading.question.entry.kind === 'handed',
        guard: (now) => ({ ...inputRows(now), promptId }),
        holds: (now, step) => step.followsOn === true || now.asking?.id === promptId,
        tookEffect: (before, now) =>
          before.asking ? now.asking?.id !== before.asking.id : !now.reading.draft,
      };
    },
  };
}

/** Keys pressed before the question came, or with echo off, wait unseen in the terminal and would join the answer. */
function withoutTypeAhead([first, ...rest]: readonly Step[], { sight }: Moment): readonly Step[] {
  if (!first) return [];
  return [
    sight.canKillLine ? { ...first, keystrokes: [{ key: 'C-u' }, ...first.keystrokes] } : first,
    ...rest,
  ];
}
