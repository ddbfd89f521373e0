import type { MessageRequest } from '@beckon/shared/protocol/input';
import { RelayError } from '../../relay-error.ts';
import { type Intent, inputRows } from '../intent.ts';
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
      const steps = planMessage(reading, {
        ...request,
        replace_draft: request.replace_draft ?? handedBack(),
      });
      const earlier = activity.starters?.find(({ replyId }) => replyId === request.after_reply);
      if (request.turn_id !== undefined && request.turn_id !== activity.turnId && !earlier) {
        throw new RelayError('stale_turn', 'The agent has taken another turn since this was written.');
      }
      const isStarting = earlier?.stage === 'typed' && reading.status !== 'running';
      const notBefore = isStarting ? earlier.typedAt + START_MS : undefined;
      return { steps, notBefore, guard: inputRows, tookEffect: (_, now) => !now.reading.draft };
    },
  };
}
