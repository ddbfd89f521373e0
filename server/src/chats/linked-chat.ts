import { SERVICE_NAMES } from '@beckon/shared/notify/chat-services';
import type { ChatPreferences, ChatService } from '@beckon/shared/protocol/chats';
import { preferenceFor } from '../notify/bulletin.ts';
import type { Recipient } from '../notify/recipient.ts';
import type { Table } from '../notify/table.ts';
import { Announcer } from './announcer.ts';
import { type Card, Cards, type Topic } from './cards.ts';
import { type ChatEnd, ChatFault, type Incoming } from './end.ts';
import type { Health } from './health.ts';
import { Interpreter } from './interpreter.ts';
import type { ChatParts } from './parts.ts';
import { Postman } from './postman.ts';
import { Reception, type SeenUpdate } from './reception.ts';
import { pages } from './words.ts';

const BULLETIN_KINDS = ['need', 'budget', 'workspace', 'approval', 'heartbeat'] as const;

export interface Tables {
  readonly cards: Table<Card>;
  readonly updates: Table<SeenUpdate>;
  /** By each chat's id as a recipient. */
  readonly links: Table<{ since: number; preferences: Partial<ChatPreferences> }>;
}

export interface ChatLink {
  readonly service: ChatService;
  readonly end: ChatEnd;
  readonly health: Health;
  readonly chat: string;
  /** Empty for a private chat that obeys its own user. */
  readonly users: readonly string[];
  /** Counts only if this chat was never linked before. */
  readonly since: number;
}

/** One chat, as an end of the notifier and as a source of replies. */
export class LinkedChat {
  readonly id: string;
  readonly #parts: ChatParts;
  readonly #link: ChatLink;
  readonly #links: Tables['links'];
  readonly #cards: Cards;
  readonly #postman: Postman;
  readonly #announcer: Announcer;
  readonly #reception: Reception;
  readonly #subscriptions: (() => void)[];

  constructor(parts: ChatParts, tables: Tables, link: ChatLink) {
    const { service, end, health, chat, since } = link;
    this.id = `${end.scope}-${chat}`;
    this.#parts = parts;
    this.#link = link;
    this.#links = tables.links;
    if (!tables.links.get(this.id)) tables.links.set(this.id, { since, preferences: {} });

    const cards = new Cards(tables.cards, this.id);
    this.#cards = cards;
    this.#postman = new Postman({ end, chat, cards, health });
    const announcer = new Announcer(parts, cards, this.#postman);
    this.#announcer = announcer;
    this.#reception = new Reception({
      ...parts,
      owner: this.id,
      serviceName: SERVICE_NAMES[service],
      updates: tables.updates,
      postman: this.#postman,
      interpreter: new Interpreter({ ...parts, cards, showQuestion: (pane) => announcer.showQuestion(pane) }),
      say: (text, thread, topic) => this.say(text, thread, topic),
      handled: () => announcer.follow(),
    });
    this.#subscriptions = this.#subscribe();
  }

  /** Catches up with what happened while the relay was down. */
  async start(): Promise<void> {
    this.#announcer.follow();
    await this.#reception.recover();
    this.#postman.deliver();
  }

  get preferences(): ChatPreferences {
    const { heartbeat } = this.#parts.settings.chats[this.#link.service];
    const usual = {
      question: true,
      possibly: true,
      error: true,
      task: true,
      need: true,
      budget: true,
      approval: true,
    };
    return { ...usual, turn: false, memory: false, heartbeat, quiet: null, ...this.#stored.preferences };
  }

  choose(patch: Partial<ChatPreferences>): void {
    this.#links.set(this.id, { ...this.#stored, preferences: { ...this.#stored.preferences, ...patch } });
  }

  get recipient(): Recipient {
    const { preferences } = this;
    // Outcomes follow the panes and tasks themselves, also where the notifier has told nothing.
    const withdraw = async (): Promise<void> => this.#announcer.follow();
    return {
      id: this.id,
      preferences: { ...preferences, hide_text: false },
      timeZone: preferences.time_zone,
      since: this.#stored.since,
      bulletinKinds: BULLETIN_KINDS.filter((kind) => preferences[preferenceFor(kind)]),
      tell: (notice) => this.#announcer.tell(notice),
      tellTask: (task) => this.#announcer.tellTask(task),
      tellBulletin: (bulletin) => this.#announcer.tellBulletin(bulletin),
      withdraw,
      withdrawTask: withdraw,
    };
  }

  /** A stranger's message gets no answer, and leaves no trace. */
  async hear(incoming: Incoming): Promise<void> {
    const { chat, users } = this.#link;
    if (incoming.chat !== chat) return;
    if (users.length > 0 ? users.includes(incoming.user) : incoming.isPrivate)
      return this.#reception.take(incoming);
    if (incoming.kind === 'press')
      await incoming.acknowledge('Not sent. Beckon does not take answers from you.').catch(() => {});
  }

  /** Answers the message that linked the chat, which a repeat must not turn into a message to someone. */
  welcome(incoming: Incoming, text: string): void {
    this.#reception.pass(incoming);
    this.say(text);
  }

  say(text: string, replyTo?: string, topic?: Topic): void {
    for (const body of pages(undefined, text)) this.#postman.post({ body, replyTo, topic });
  }

  /** Gives the fault, if it did not arrive. */
  async test(): Promise<ChatFault | undefined> {
    const result = await this.#postman.send({
      body: { parts: [{ text: 'A test from Beckon. Messages reach this chat.' }] },
    });
    return result instanceof ChatFault ? result : undefined;
  }

  /** The service is back, so nothing need wait out its pause. */
  resume(): void {
    this.#postman.deliver();
    this.#parts.notifications.retryNow(this.id);
  }

  async stop(): Promise<void> {
    await this.#reception.idle();
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    await this.#postman.stop();
  }

  /** For a chat that is unlinked: its buttons stop working. Its updates stay known, in case it is linked again. */
  forget(): void {
    this.#cards.clear();
    this.#links.delete(this.id);
    this.#parts.notifications.forgetRecipient(this.id);
  }

  get #stored(): NonNullable<ReturnType<Tables['links']['get']>> {
    return this.#links.get(this.id) ?? { since: this.#link.since, preferences: {} };
  }

  #subscribe(): (() => void)[] {
    const { core, tasks, conductor } = this.#parts;
    const announcer = this.#announcer;
    return [
      core.subscribe((event) => {
        if (!('uid' in event)) return;
        const isItsReply = ({ replyId }: Card) =>
          event.event === 'reply_update' && replyId === event.reply_id;
        const isItsPane = ({ topic }: Card) => topic?.kind === 'question' && topic.uid === event.uid;
        announcer.follow((card) => (card.isOpen && isItsPane(card)) || isItsReply(card));
      }),
      tasks.subscribe(({ id }) =>
        announcer.follow(({ isOpen, topic }) => isOpen && topic?.kind === 'task' && topic.id === id),
      ),
      conductor.onReply((reply) => this.#reception.hearConductor(reply)),
    ];
  }
}
