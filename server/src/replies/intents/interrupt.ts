import type { InterruptRequest } from '@beckon/shared/protocol/input';
import { RelayError } from '../../relay-error.ts';
import { type Intent, inputRows } from '../intent.ts';

/** Two Escapes sent together would read as one other key. */
const BETWEEN_KEYS_MS = 300;

export function interruptIntent(request: InterruptRequest): Intent {
  const turnIsOver = (): RelayError =>
    new RelayError('stale_turn', 'The turn that was to be stopped has ended.');
  return {
    action: 'interrupt',
    wording: { value: null, isText: false },
    tooLate: turnIsOver,
    plan({ reading, activity }) {
      if (!reading.interruptKeys)
        throw new RelayError('no_composer', 'No agent that Beckon knows runs in this pane.');
      if (request.turn_id !== activity.turnId) throw turnIsOver();
      if (reading.question)
        throw new RelayError('dialog_open', 'The agent is asking a question. Answer that instead.');
      if (activity.status !== 'running') throw turnIsOver();
      return {
        steps: reading.interruptKeys.map((key, index) => ({
          keystrokes: [{ key }],
          pauseMs: index === 0 ? 0 : BETWEEN_KEYS_MS,
        })),
        guard: inputRows,
        holds: (now) => now.activity.turnId === request.turn_id && now.reading.status === 'running',
        tookEffect: (_, now) => now.activity.status !== 'running' || now.activity.turnId !== request.turn_id,
      };
    },
  };
}
