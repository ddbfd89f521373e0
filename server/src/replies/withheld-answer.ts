import type { Core } from '../core.ts';
import { entryFor } from './audit-entry.ts';
import { answerIntent } from './intents/answer.ts';
import type { RepliesOptions } from './replies.ts';

type Parts = Pick<RepliesOptions, 'panes' | 'ledger' | 'questions' | 'digest'>;

/** Enters an answer in the ledger as cancelled, which is then the outcome of its reply id for good. */
export function withholder({ panes, ledger, questions, digest }: Parts): Core['withhold'] {
  return (id, request, sender, message) => {
    const intent = answerIntent(request, request.prompt_id, () => undefined);
    const pane = panes.find(id);
    const attempt = { replyId: request.reply_id, digest: digest('answer', request), sender, pane, intent };
    ledger.add({ ...entryFor(attempt, questions), state: 'refused', reason: 'cancelled', message });
  };
}
