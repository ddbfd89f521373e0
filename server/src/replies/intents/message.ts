import type { MessageRequest } from '@beckon/shared/protocol/input';
import { RelayError } from '../../relay-error.ts';
import { type Intent, inputRows } from '../intent.ts';
import { planMessage } from '../plans/message.ts';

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
      const followsOn = activity.starters?.some(({ replyId }) => replyId === request.after_reply);
      if (request.turn_id !== undefined && request.turn_id !== activity.turnId && !followsOn) {
        throw new RelayError('stale_turn', 'The agent has taken another turn since this was written.');
      }
      return { steps, guard: inputRows, tookEffect: (_, now) => !now.reading.draft };
    },
  };
}
