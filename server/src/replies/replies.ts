import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type {
  AnswerRequest,
  AuditEntry,
  InterruptRequest,
  KeysRequest,
  MessageRequest,
  ReplyOutcome,
} from '@beckon/shared/protocol/input';
import type { ReplyState } from '@beckon/shared/protocol/pane';
import type { AuditFilter, CoreEvent, CoreOptions, CoreReplies, Sender } from '../core.ts';
import { newId } from '../panes/ids.ts';
import type { KnownPane } from '../panes/known-pane.ts';
import type { Moment } from '../panes/pane-state.ts';
import { normalisePaneId, type Panes } from '../panes/panes.ts';
import { RelayError } from '../relay-error.ts';
import { refusalOfWriting } from './accounted-act.ts';
import { type Attempt, entryFor } from './audit-entry.ts';
import { deliver } from './deliver.ts';
import { watchForEffect } from './effect.ts';
import type { Intent, Plan } from './intent.ts';
import { answerIntent } from './intents/answer.ts';
import { interruptIntent } from './intents/interrupt.ts';
import { keysIntent } from './intents/keys.ts';
import { messageIntent } from './intents/message.ts';
import type { Ledger, NewEntry } from './ledger.ts';
import type { RecentQuestions } from './recent-questions.ts';
import type { RequestDigest } from './request-digest.ts';
import { Turns } from './turns.ts';

/** How long a request waits for its effect. A later one still comes as an event. */
const CONFIRM_WAIT_MS = 3000;

export interface RepliesOptions extends Pick<CoreOptions, 'input' | 'warn'> {
  readonly panes: Panes;
  readonly ledger: Ledger;
  readonly questions: RecentQuestions;
  readonly digest: RequestDigest;
  readonly emit: (event: CoreEvent) => void;
}

/** The only way into a pane. A reply is typed once or refused, and a repeat gets what the first got. */
export class Replies implements CoreReplies {
  readonly #options: RepliesOptions;
  readonly #turns = new Turns();
  readonly #underWay = new Map<string, Promise<unknown>>();
  /** Ends the wait of a reply that its program may yet acknowledge. */
  readonly #awaitingAck = new Map<string, () => void>();
  readonly #handedBack = new WeakMap<KnownPane, string | undefined>();
  readonly #stopping = new AbortController();

  constructor(options: RepliesOptions) {
    this.#options = options;
    setMaxListeners(0, this.#stopping.signal);
  }

  answer(id: string, request: AnswerRequest, sender: Sender): Promise<ReplyOutcome> {
    // Bound now: by the time that its turn comes, the next question may be open.
    const promptId = request.prompt_id ?? this.#options.panes.tryFind(id)?.live?.state?.asking?.id;
    const replyId = request.reply_id ?? newId('r');
    const intent = answerIntent(request, promptId, () => {
      const earlier = promptId === undefined ? undefined : this.#options.ledger.answerTo(promptId, replyId);
      return earlier && { device: earlier.device, underWay: this.#underWay.has(earlier.reply_id) };
    });
    return this.#submit(id, { ...request, reply_id: replyId }, sender, intent);
  }

  message(id: string, request: MessageRequest, sender: Sender): Promise<ReplyOutcome> {
    const handedBack = (): string | undefined => this.#handedBack.get(this.#options.panes.find(id));
    return this.#submit(id, request, sender, messageIntent(request, handedBack));
  }

  interrupt(id: string, request: InterruptRequest, sender: Sender): Promise<ReplyOutcome> {
    return this.#submit(id, request, sender, interruptIntent(request));
  }

  keys(id: string, request: KeysRequest, sender: Sender): Promise<ReplyOutcome> {
    return this.#submit(id, request, sender, keysIntent(request));
  }

  async outcome(replyId: string): Promise<ReplyOutcome> {
    await this.#underWay.get(replyId);
    const entry = this.#options.ledger.find(replyId);
    if (!entry)
      throw new RelayError('not_found', `No reply has the id ${JSON.stringify(replyId.slice(0, 100))}.`);
    if (entry.state === 'refused') {
      const pane = this.#options.panes.tryFind(entry.uid)?.view();
      throw new RelayError(entry.reason ?? 'internal', entry.message ?? 'The reply was refused.', pane);
    }
    return { reply_id: replyId, state: entry.state === 'sending' ? 'unknown' : entry.state };
  }

  /** The program that asked says that it has taken the answer, however long after it was given. */
  confirm(promptId: string): void {
    const { ledger, emit } = this.#options;
    const entry = ledger.answerTo(promptId);
    if (!entry) return;
    ledger.setState(entry.reply_id, 'confirmed');
    emit({ event: 'reply_update', uid: entry.uid, reply_id: entry.reply_id, state: 'confirmed' });
    this.#awaitingAck.get(entry.reply_id)?.();
  }

  audit(filter: AuditFilter): AuditEntry[] {
    return this.#options.ledger.audit({ ...filter, pane: filter.pane && normalisePaneId(filter.pane) });
  }

  /** Lets the replies that are being typed finish. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    for (const endWait of this.#awaitingAck.values()) endWait();
    await Promise.all(this.#underWay.values());
  }

  async #submit(
    id: string,
    request: { reply_id?: string },
    sender: Sender,
    intent: Intent,
  ): Promise<ReplyOutcome> {
    const { panes, ledger } = this.#options;
    const replyId = request.reply_id ?? newId('r');
    const digest = this.#options.digest(intent.action, request);
    const attemptOn = (pane: KnownPane): Attempt => ({ replyId, digest, sender, pane, intent });

    if (!sender.mayWrite) this.#refuseAside(attemptOn(panes.find(id)), refusalOfWriting(sender.denied));
    while (this.#underWay.has(replyId)) await this.#underWay.get(replyId);
    const known = ledger.find(replyId);
    if (known) {
      const isSamePane = known.uid === id || known.pane_id === normalisePaneId(id);
      if (known.digest === digest && isSamePane) return this.outcome(replyId);
      const conflict = new RelayError('reply_conflict', 'reply_id: it was used before, for another reply.');
      this.#refuseAside(attemptOn(panes.find(id)), conflict);
    }

    const attempt = attemptOn(panes.find(id));
    const sending = this.#send(attempt).finally(() => this.#underWay.delete(replyId));
    this.#underWay.set(
      replyId,
      sending.catch(() => {}),
    );
    await sending;
    return this.outcome(replyId);
  }

  /** Leaves the outcome in the ledger. Throws only if there is none, and then nothing was typed. */
  async #send(attempt: Attempt): Promise<void> {
    const { pane, intent, replyId } = attempt;
    const { ledger, questions, input } = this.#options;
    const endTurn = await this.#turns.take(pane.uid);
    try {
      if (this.#stopping.signal.aborted) throw new Error('The relay is stopping.');
      if (input === 'answers_only' && intent.action !== 'answer') {
        throw new RelayError('answers_only', 'This relay types nothing but answers to open questions.');
      }
      const delivery = await deliver(pane, intent, ({ said }, { sight }) => {
        ledger.add(entryFor(attempt, questions, { said, echoes: sight.tty.echo === true }));
        if (intent.message) pane.live?.expectTurnFrom({ ...intent.message, replyId });
      });
      this.#record(attempt, delivery.state);
      if (delivery.state === 'delivered') {
        // The next message must not find this one still in the composer, nor the agent still stopping.
        if (intent.action === 'answer' || intent.action === 'keys') endTurn();
        const confirmed = this.#confirmation(attempt, delivery.plan, delivery.last);
        await Promise.race([confirmed, sleep(CONFIRM_WAIT_MS, undefined, { ref: false })]);
        this.#awaitingAck.delete(replyId);
      }
      const wasEmpty = delivery.state === 'delivered' && !delivery.last.reading.draft;
      const isStop = intent.action === 'interrupt' && wasEmpty;
      this.#handedBack.set(pane, isStop ? pane.live?.state?.reading.draft : undefined);
      if (intent.action === 'answer') pane.answerChanged();
    } catch (error) {
      if (!(error instanceof RelayError)) throw error;
      if (ledger.find(replyId)) ledger.setState(replyId, 'refused', error);
      else ledger.add(this.#refusalEntry(attempt, error));
    } finally {
      endTurn();
    }
  }

  async #confirmation(attempt: Attempt, plan: Plan, last: Moment): Promise<void> {
    if (plan.awaitsAck) return new Promise((resolve) => this.#awaitingAck.set(attempt.replyId, resolve));
    if (await watchForEffect(attempt.pane, plan, last, this.#stopping.signal))
      this.#record(attempt, 'confirmed');
  }

  #record({ replyId, pane }: Attempt, state: ReplyState): void {
    try {
      this.#options.ledger.setState(replyId, state);
    } catch (error) {
      // The row still says "sending", which reads as unknown.
      this.#options.warn(`reply ${replyId}: ${(error as Error).message}`);
    }
    if (state !== 'confirmed') pane.live?.markSeen();
    this.#options.emit({ event: 'reply_update', uid: pane.uid, reply_id: replyId, state });
  }

  /** A refusal that is not the outcome of its reply id: the audit gets it, once. */
  #refuseAside(attempt: Attempt, error: RelayError): never {
    const { ledger } = this.#options;
    const isRepeat = ledger.has(attempt.replyId, attempt.digest, error.code);
    if (!isRepeat) ledger.add({ ...this.#refusalEntry(attempt, error), binding: 0 });
    throw new RelayError(error.code, error.message, attempt.pane.view());
  }

  #refusalEntry(attempt: Attempt, { code, message }: RelayError): NewEntry {
    return { ...entryFor(attempt, this.#options.questions), state: 'refused', reason: code, message };
  }
}
