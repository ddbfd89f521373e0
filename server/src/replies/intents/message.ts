import type { MessageRequest } from '@beckon/shared/protocol/input';
import type { Reading } from '../../detect/reading.ts';
import type { Starter } from '../../panes/turn-starters.ts';
import { RelayError } from '../../relay-error.ts';
import { type Intent, inputRows, type Plan } from '../intent.ts';
import { planMessage } from '../plans/message.ts';

/** An agent may replace its composer as it takes up a message, and lose what was pasted meanwhile. */
const START_MS = 5000;

/** `handedBack` gives the prompt that the agent put back into its composer when it was interrupted from here. */
export function messageIntent(request: MessageRequest, handedBack: () => string | undefined): Intent {
  return {
    action: 'message',
    replacesDraft: !request.send_draft,
    message: { text: request.text, afterReply: request.after_reply },
    wording: { value: request.text, isText: true },
    tooLate: () => new RelayError('no_composer', 'The program in this pane has ended.'),
    plan({ reading, activity }) {
      const earlier = activity.starters?.find(({ replyId }) => replyId === request.after_reply);
      const effect = { guard: inputRows, tookEffect: (_, now) => !now.reading.draft } satisfies Partial<Plan>;
      if (earlier && isTakingUp(earlier, reading))
        return { ...effect, steps: [], notBefore: earlier.typedAt + START_MS };
      const steps = planMessage(reading, {
        ...request,
        replace_draft: request.replace_draft ?? handedBack(),
      });
      if (request.turn_id !== undefined && request.turn_id !== activity.turnId && !earlier) {
        throw new RelayError('stale_turn', 'The agent has taken another turn since this was written.');
      }
      return { ...effect, steps };
    },
  };
}

function isTakingUp({ typedAt, stage }: Starter, { question, composer, status }: Reading): boolean {
  if (question || Math.abs(Date.now() - typedAt) >= START_MS) return false;
  return !composer || (stage === 'typed' && status !== 'running');
}
