import { setTimeout as sleep } from 'node:timers/promises';
import { type Card, type Cards, type Draft, messageOf } from './cards.ts';
import { type ChatEnd, ChatFault } from './end.ts';
import type { Health } from './health.ts';

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 60_000;
/** After that, an answer to a message is no longer worth sending. */
const OWED_FOR_MS = 24 * 60 * 60_000;
const LONGEST_RESPONSE_MS = 10_000;

interface Parts {
  readonly end: ChatEnd;
  readonly chat: string;
  readonly cards: Cards;
  readonly health: Health;
}

/** Carries one chat's messages and edits: one at a time, at the service's pace, and what is owed until it arrives. */
export class Postman {
  readonly #parts: Parts;
  readonly #stopping = new AbortController();
  #last: Promise<unknown> = Promise.resolve();
  #call: Promise<unknown> | undefined;
  /** By the monotonic clock. */
  #freeAt = 0;
  #pause: { until: number; fault: ChatFault } | undefined;
  #round: Promise<void> | undefined;
  #retry: NodeJS.Timeout | undefined;
  #failures = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** One try, for a caller that tries again by itself. */
  send(draft: Draft): Promise<Card | ChatFault> {
    const { end, chat, cards } = this.#parts;
    return this.#inTurn(async () =>
      cards.add({ ...draft, messageId: await end.send(chat, messageOf(draft), draft) }),
    );
  }

  /** Stores it, and sends it when that can be done. */
  post(draft: Draft): void {
    this.#parts.cards.add({ ...draft, isOwed: true });
    this.deliver();
  }

  /** Sends and edits all that is owed. */
  deliver(): void {
    if (this.#round || this.#stopping.signal.aborted || !this.#nextOwed()) return;
    clearTimeout(this.#retry);
    this.#round = this.#deliverNext().then((waitMs) => {
      this.#round = undefined;
      if (waitMs === 0) this.deliver();
      else this.#retry = setTimeout(() => this.deliver(), waitMs).unref();
    });
  }

  /** A message is in the chat before the service has said under which id, so a reply to it can come first. */
  async untilIdKnown(messageId: string | undefined): Promise<void> {
    if (!this.#call || (messageId && this.#parts.cards.ofMessage(messageId))) return;
    await Promise.race([this.#call.catch(() => {}), sleep(LONGEST_RESPONSE_MS, undefined, { ref: false })]);
  }

  /** Waits for a call that is under way, so that the next start does not repeat it. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([this.#round, this.#last]);
    clearTimeout(this.#retry);
  }

  #nextOwed(): Card | undefined {
    const isOwed = ({ isOwed, messageId, at }: Card) =>
      isOwed && (messageId || Date.now() - at < OWED_FOR_MS);
    return this.#parts.cards.where(isOwed)[0];
  }

  /** Gives how long to wait before the next. */
  async #deliverNext(): Promise<number> {
    const { end, chat, cards } = this.#parts;
    let card: Card | undefined;
    const result = await this.#inTurn(async () => {
      // Chosen after the wait for its turn, in which it may have changed again.
      card = this.#nextOwed();
      if (!card) return;
      if (card.messageId) await end.edit(chat, card.messageId, messageOf(card));
      const messageId = card.messageId ?? (await end.send(chat, messageOf(card), card));
      cards.change(card.key, { messageId, isOwed: cards.get(card.key)?.outcome !== card.outcome });
    });
    if (result instanceof ChatFault && result.kind !== 'message') {
      this.#failures += 1;
      return result.waitMs || Math.min(FIRST_RETRY_MS * 2 ** (this.#failures - 1), LONGEST_RETRY_MS);
    }
    if (result && card) cards.change(card.key, { isOwed: false });
    this.#failures = 0;
    return 0;
  }

  #inTurn<Result>(call: () => Promise<Result>): Promise<Result | ChatFault> {
    const result = this.#last.then(() => this.#paced(call));
    this.#last = result;
    return result;
  }

  async #paced<Result>(call: () => Promise<Result>): Promise<Result | ChatFault> {
    const { end, chat, health } = this.#parts;
    const { signal } = this.#stopping;
    if (this.#pause && this.#pause.until > performance.now()) {
      const { kind, message, fix } = this.#pause.fault;
      return new ChatFault(kind, message, fix, Math.ceil(this.#pause.until - performance.now()));
    }
    await sleep(Math.max(0, this.#freeAt - performance.now()), undefined, { signal }).catch(() => {});
    if (signal.aborted) return new ChatFault('outage', 'The link is closing.', 'Try again.');
    try {
      const calling = call();
      this.#call = calling;
      const result = await calling;
      health.pass('sending');
      return result;
    } catch (error) {
      const fault = error instanceof ChatFault ? error : unexpected(error);
      if (fault.waitMs) this.#pause = { until: performance.now() + fault.waitMs, fault };
      health.fail('sending', fault);
      return fault;
    } finally {
      this.#call = undefined;
      this.#freeAt = performance.now() + end.gapMs(chat);
    }
  }
}

function unexpected(error: unknown): ChatFault {
  return new ChatFault(
    'message',
    `A message could not be made: ${(error as Error).message}`,
    'Look in Beckon for what waits.',
  );
}
