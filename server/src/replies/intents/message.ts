import type { MessageRequest } from '@beckon/shared/protocol/input';
import { RelayError } from '../../relay-error.ts';
import { type Intent, inputRows } from '../intent.ts';
import { planMessage } from '../plans/message.ts';

export function messageIntent(request: MessageRequest): Intent {
  return {
    action: 'message',
    wording: { value: request.text, isText: true },
    tooLate: () => new RelayError('no_composer', 'The program in this pane has ended.'),
    plan({ reading, activity }) {
      const steps = planMessage(reading, request);
      if (request.turn_id !== undefined && request.turn_id !== activity.turnId) {
        throw new RelayError('stale_turn', 'The agent has taken another turn since this was written.');
      }
      return { steps, guard: inputRows, tookEffect: (_, now) => !now.reading.draft };
    },
  };
}
