import { type Answer, type AnsweredPane, answerInWords, writtenPart } from '../../ui/answer.ts';
import { newReplyId, type Reply } from '../client/reply.ts';
import type { KeysRequest, MessageRequest } from '../protocol/input.ts';
import type { Pane } from '../protocol/pane.ts';
import { type OutboxEntry, questionOf, sayingOf } from './entry.ts';

/** A reply, and what may be stored of it. */
export interface Composed {
  readonly reply: Reply;
  readonly entry: OutboxEntry;
}

export type MessageOptions = Pick<MessageRequest, 'shell' | 'send_draft' | 'replace_draft'> &
  Pick<OutboxEntry, 'pictures'> & { readonly whenFree?: boolean };

export function composeAnswer(
  pane: AnsweredPane,
  label: string,
  answer: Answer,
  id = newReplyId(),
): Composed {
  const question = questionOf(pane);
  if (!question?.prompt_id) throw new Error(`${label} has no open question`);
  const request = { ...answer, prompt_id: question.prompt_id, reply_id: id };
  const reply: Reply = { uid: pane.uid, action: 'answer', request };
  const details = { words: answerInWords(pane, answer), question };
  if (pane.secret) return compose(reply, label, details);
  // Scrolling a list is of use only to someone who is looking at it.
  const terms = answer.scroll ? undefined : {};
  return compose(reply, label, { ...details, reply, terms, text: writtenPart(answer) });
}

export function composeMessage(pane: Pane, label: string, text: string, options: MessageOptions): Composed {
  const { whenFree, pictures, ...flags } = options;
  const request = { text, turn_id: pane.turn_id, reply_id: newReplyId(), ...flags };
  const reply: Reply = { uid: pane.uid, action: 'message', request };
  const written = flags.send_draft ? {} : { text, pictures };
  return compose(reply, label, {
    words: text,
    ...written,
    reply,
    terms: { whenFree },
    follows: sayingOf(pane),
  });
}

export function composeInterrupt({ uid, turn_id }: Pane, label: string): Composed {
  const request = { turn_id, reply_id: newReplyId() };
  return compose({ uid, action: 'interrupt', request }, label, { words: 'Stop' });
}

export function composeKeys({ uid }: Pane, label: string, keys: Omit<KeysRequest, 'reply_id'>): Composed {
  const request = { ...keys, reply_id: newReplyId() };
  return compose({ uid, action: 'keys', request }, label, { words: 'Keys' });
}

function compose(
  reply: Reply,
  paneLabel: string,
  details: Partial<OutboxEntry> & { words: string },
): Composed {
  const { uid, action, request } = reply;
  const basics = { id: request.reply_id, uid, action, paneLabel, writtenAt: Date.now() };
  // The store gives it its place.
  return {
    reply,
    entry: { ...basics, ...details, order: Number.POSITIVE_INFINITY, fate: { state: 'sending' } },
  };
}
