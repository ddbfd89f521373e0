import { randomUUID } from 'node:crypto';
import type { Table } from '../notify/table.ts';
import type { Button, ChatMessage, Posting } from './end.ts';
import type { Asked } from './question.ts';
import { withText } from './words.ts';

/** Of all chats. Those that are still open go last. */
const MAX_CARDS = 500;

/** What a message is about, and so where a reply to it goes. */
export type Topic =
  | ({ readonly kind: 'question' } & Asked)
  | { readonly kind: 'pane'; readonly uid: string; readonly turnId?: string }
  | { readonly kind: 'task'; readonly id: string; readonly news?: string; readonly diffId?: string }
  | { readonly kind: 'conductor'; readonly bulletin?: string };

/** One of the bot's messages, as it should stand. */
export interface Card extends Posting {
  readonly key: string;
  /** The chat's id as a recipient. */
  readonly owner: string;
  readonly at: number;
  readonly topic?: Topic;
  readonly body: Pick<ChatMessage, 'parts' | 'link'>;
  readonly hint?: string;
  readonly buttons?: readonly Button[];
  /** It takes the place of the hint and the buttons. */
  readonly outcome?: string;
  /** The reply that the outcome tells of. */
  readonly replyId?: string;
  /** Its question or review waits, so its outcome is yet to come. */
  readonly isOpen?: boolean;
  /** Undefined until it is sent. */
  readonly messageId?: string;
  /** The chat does not show it as it is here. */
  readonly isOwed?: boolean;
}

export type Draft = Omit<Card, 'key' | 'owner' | 'at'>;

export function messageOf({ body, hint = '', buttons, outcome }: Draft): ChatMessage {
  const last = outcome ? ({ text: outcome, style: 'bold' } as const) : { text: hint };
  return { ...body, parts: withText([...body.parts, last]), buttons: outcome ? [] : buttons };
}

/** One chat's messages. They are stored, so that buttons, replies and outcomes outlive a restart. */
export class Cards {
  readonly #table: Table<Card>;
  readonly #owner: string;

  constructor(table: Table<Card>, owner: string) {
    this.#table = table;
    this.#owner = owner;
  }

  /** Oldest first. */
  where(isWanted: (card: Card) => unknown): Card[] {
    return this.#all((card) => card.owner === this.#owner && isWanted(card));
  }

  ofMessage(messageId: string): Card | undefined {
    return this.where((card) => card.messageId === messageId)[0];
  }

  get(key: string): Card | undefined {
    return this.#table.get(key);
  }

  add(draft: Draft): Card {
    const all = this.#all(() => true);
    const matters = ({ isOpen, isOwed }: Card) => Number(Boolean(isOpen || isOwed));
    const spare = all.toSorted((a, b) => matters(a) - matters(b)).slice(0, 1 - MAX_CARDS);
    for (const { key } of spare) this.#table.delete(key);
    // Rising, so that the pages of one text keep their order over a restart.
    const at = Math.max(Date.now(), (all.at(-1)?.at ?? 0) + 1);
    const card = { ...draft, key: randomUUID(), owner: this.#owner, at };
    this.#table.set(card.key, card);
    return card;
  }

  change(key: string, patch: Partial<Draft>): void {
    const card = this.#table.get(key);
    if (card) this.#table.set(key, { ...card, ...patch });
  }

  clear(): void {
    for (const { key } of this.where(() => true)) this.#table.delete(key);
  }

  #all(isWanted: (card: Card) => unknown): Card[] {
    return this.#table
      .entries()
      .map(([, card]) => card)
      .filter(isWanted)
      .sort((a, b) => a.at - b.at);
  }
}
