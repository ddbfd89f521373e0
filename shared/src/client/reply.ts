import type { AnswerRequest, InterruptRequest, KeysRequest, MessageRequest } from '../protocol/input.ts';

type Requiring<T, Keys extends keyof T> = T & Required<Pick<T, Keys>>;

/** Anything typed into a pane. The API lets the ids be left out; Beckon's own clients may not. */
export type Reply = { readonly uid: string } & (
  | { readonly action: 'answer'; readonly request: Requiring<AnswerRequest, 'prompt_id' | 'reply_id'> }
  | { readonly action: 'message'; readonly request: Requiring<MessageRequest, 'turn_id' | 'reply_id'> }
  | { readonly action: 'interrupt'; readonly request: Requiring<InterruptRequest, 'reply_id'> }
  | { readonly action: 'keys'; readonly request: Requiring<KeysRequest, 'reply_id'> }
);

/** Not `crypto.randomUUID`, which a page on plain http lacks. */
export function newReplyId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
