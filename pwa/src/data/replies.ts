import { deliver, leavesOutcomeOpen } from '@beckon/shared/client/deliver';
import { isRefused, messageOf, Refused } from '@beckon/shared/client/errors';
import type { RelayClient } from '@beckon/shared/client/relay-client';
import { newReplyId, type Reply } from '@beckon/shared/client/reply';
import type { KeysRequest, MessageRequest, ReplyOutcome } from '@beckon/shared/protocol/input';
import type { Pane } from '@beckon/shared/protocol/pane';
import { type Answer, answerInWords, writtenPart } from '@beckon/shared/ui/answer';
import type { DraftOrigin } from '@beckon/shared/ui/bk-desk-draft';
import { type Fate, reasonFor } from '@beckon/shared/ui/fate';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { type Drafts, draftKey, wholeText } from './drafts.ts';
import {
  carriedText,
  isOpen,
  isSameText,
  isUnfinished,
  needsAttention,
  questionOf,
  type SentReply,
  standsIn,
} from './sent-reply.ts';
import { StoredMap } from './stored-map.ts';

const MAX_REPLIES = 100;
/** While the person is likely still looking. After it, the relay is only asked what happened. */
const RETRY_MS = 20_000;
/** A screen can come back, so a late key could pass its check and still be unwanted. */
const KEY_RETRY_MS = 2000;

export interface RepliesOptions {
  readonly client: () => RelayClient;
  readonly drafts: Drafts;
  /** Called whenever a reply's fate has changed. */
  readonly report: (sent: SentReply) => void;
}

/** Sends replies and follows each to its outcome, across a lost link and a reload. */
export class Replies extends StoredMap<SentReply> {
  private readonly options: RepliesOptions;
  private readonly underWay = new Set<string>();

  constructor(options: RepliesOptions) {
    super('reply', MAX_REPLIES);
    this.options = options;
  }

  all(): SentReply[] {
    return this.list()
      .map(([, sent]) => sent)
      .sort((a, b) => a.sentAt - b.sentAt);
  }

  latestAnswer(pane: Pane): SentReply | undefined {
    return this.all().findLast(
      (sent) => sent.uid === pane.uid && sent.question?.prompt_id === pane.prompt_id,
    );
  }

  draftOrigin(pane: Pane): DraftOrigin {
    const own = this.all().findLast((sent) => standsIn(sent, pane));
    if (!own) return 'desk';
    return isUnfinished(own) ? 'unfinished' : 'delivered';
  }

  /** Whether a reply of this kind may still be on its way to the pane. */
  isPending(uid: string, action: Reply['action']): boolean {
    return this.all().some((sent) => sent.uid === uid && sent.action === action && isOpen(sent));
  }

  answer(pane: Pane, answer: Answer): Promise<SentReply> {
    const question = questionOf(pane);
    if (!question?.prompt_id) throw new Error(`${labelOf(pane)} has no open question`);
    const request = { ...answer, prompt_id: question.prompt_id, reply_id: newReplyId() };
    const reply: Reply = { uid: pane.uid, action: 'answer', request };
    const storable = pane.secret ? {} : { reply, text: writtenPart(answer) };
    return this.send(pane, reply, { words: answerInWords(pane, answer), question, ...storable });
  }

  message(
    pane: Pane,
    text: string,
    options: Pick<MessageRequest, 'shell' | 'send_draft' | 'replace_draft'> = {},
  ): Promise<SentReply> {
    const request = { text, turn_id: pane.turn_id, reply_id: newReplyId(), ...options };
    const reply: Reply = { uid: pane.uid, action: 'message', request };
    return this.send(pane, reply, { words: text, text: options.send_draft ? undefined : text, reply });
  }

  interrupt(pane: Pane): Promise<SentReply> {
    const request = { turn_id: pane.turn_id, reply_id: newReplyId() };
    const reply: Reply = { uid: pane.uid, action: 'interrupt', request };
    return this.send(pane, reply, { words: 'Stop', reply });
  }

  keys(pane: Pane, keys: Omit<KeysRequest, 'reply_id'>): Promise<SentReply> {
    const request = { ...keys, reply_id: newReplyId() };
    return this.send(pane, { uid: pane.uid, action: 'keys', request }, { words: 'Keys' });
  }

  /** Takes up replies left open by a lost link or an earlier page. */
  resume(): void {
    for (const sent of this.all()) {
      if (isOpen(sent) && !this.underWay.has(sent.id)) void this.settle(sent, sent.reply);
    }
  }

  /** The relay's own news of a reply, which may come before the response or long after it. */
  hear({ reply_id: id, state }: ReplyOutcome): void {
    const sent = this.get(id);
    if (sent && !this.underWay.has(id)) this.record(sent, { state });
  }

  /** Forgets replies that went well, once their question has gone. */
  prune(panes: ReadonlyMap<string, Pane>): void {
    for (const sent of this.all()) {
      const pane = panes.get(sent.uid);
      const stands = (sent.question && pane?.prompt_id === sent.question.prompt_id) || standsIn(sent, pane);
      if (!stands && !isOpen(sent) && !needsAttention(sent)) this.delete(sent.id);
    }
  }

  private send(
    pane: Pane,
    reply: Reply,
    details: Partial<SentReply> & { words: string },
  ): Promise<SentReply> {
    const { uid, action, request } = reply;
    const basics = { id: request.reply_id, uid, action, paneLabel: labelOf(pane), sentAt: Date.now() };
    const sent: SentReply = { ...basics, ...details, fate: { state: 'sending' } };
    // A new try takes the place of an earlier one's bad news.
    for (const earlier of this.all()) {
      const sameTarget = earlier.uid === uid && earlier.question?.prompt_id === sent.question?.prompt_id;
      const recovers = standsIn(earlier, pane) && isSameText(carriedText(earlier), carriedText(sent));
      if (sameTarget && earlier.action === action && !isOpen(earlier) && !recovers) this.delete(earlier.id);
    }
    this.set(sent.id, sent);
    return this.settle(sent, reply, { first: true });
  }

  private async settle(
    sent: SentReply,
    reply: Reply | undefined,
    { first = false } = {},
  ): Promise<SentReply> {
    const client = this.options.client();
    const deadline = sent.sentAt + (sent.action === 'keys' ? KEY_RETRY_MS : RETRY_MS);
    const sending = reply && (first || Date.now() < deadline);
    this.underWay.add(sent.id);
    try {
      const { state } = await (sending ? deliver(client, reply, deadline) : client.outcome(sent.id));
      return this.record(sent, { state });
    } catch (error) {
      if (leavesOutcomeOpen(error)) return this.record(sent, { state: 'unheard' });
      const neverArrived = !sending && isRefused(error, 'not_found');
      return this.refuse(sent, neverArrived ? new Error('It never reached the relay.') : error);
    } finally {
      this.underWay.delete(sent.id);
    }
  }

  private refuse(sent: SentReply, error: unknown): SentReply {
    const refusal = error instanceof Refused ? error : undefined;
    const fate: Fate = { state: 'refused', reason: reasonFor(refusal?.code ?? '') ?? messageOf(error) };
    const pane = refusal?.pane;
    if (!pane || !sent.question || pane.prompt_id === sent.question.prompt_id) return this.record(sent, fate);
    // The text stays with the old question. In the new one's field, a second tap would send it unread.
    return this.record({ ...sent, replacedBy: questionOf(pane) }, fate);
  }

  /** Text that has gone through is no draft any more, and earlier tries at it are no news. */
  private clearTyped(sent: SentReply): void {
    const { drafts } = this.options;
    const text = carriedText(sent);
    const tries = this.all().filter(
      (earlier) =>
        earlier.uid === sent.uid &&
        earlier.id !== sent.id &&
        earlier.sentAt <= sent.sentAt &&
        (isUnfinished(earlier) || earlier.fate.state === 'delivered') &&
        isSameText(carriedText(earlier), text),
    );
    for (const { uid, question } of [sent, ...tries]) {
      const key = draftKey(uid, question?.prompt_id);
      const draft = drafts.get(key);
      if (draft && (wholeText(draft) === text || isSameText(wholeText(draft), text))) drafts.delete(key);
    }
    for (const { id } of tries) this.delete(id);
  }

  private record(before: SentReply, fate: Fate): SentReply {
    const sent = { ...before, fate };
    const stored = this.get(sent.id);
    // Gone means wiped by signing out, or settled by another tab.
    if (!stored || stored.fate.state === fate.state) return sent;

    const { drafts, report } = this.options;
    if (fate.state === 'confirmed' || fate.state === 'delivered') this.clearTyped(sent);
    const request = sent.reply?.request;
    const replaced = request && 'replace_draft' in request ? request.replace_draft : undefined;
    const mayBeGone = isOpen(stored) && !isOpen(sent) && fate.state !== 'refused';
    if (replaced && mayBeGone) drafts.keepReplaced(sent, replaced);

    // The key bar shows a key's fate itself; a late one is reported and not kept.
    if (sent.action === 'keys' && fate.state !== 'unheard') this.delete(sent.id);
    else this.set(sent.id, sent);
    report(sent);
    return sent;
  }
}
