import { messageOf } from '@beckon/shared/client/errors';
import type {
  Conversation,
  ConversationEntry,
  ConversationFacts,
  ConversationQuery,
} from '@beckon/shared/protocol/conversation';
import { Store } from './store.ts';

export type ReadConversation = (query: ConversationQuery) => Promise<Conversation>;

export const PAGE_ENTRIES = 60;
/** As many as a phone lays out without a stutter. The rest stays a request away. */
export const MAX_ENTRIES = 1000;

/** An unbroken stretch of one pane's conversation or, while searching, of its matches. */
export class PaneConversation extends Store {
  /** Undefined until the relay has said. */
  state: Conversation['state'] | undefined;
  id: string | null = null;
  entries: readonly ConversationEntry[] = [];
  facts: ConversationFacts = {};
  truncated = false;
  /** The text that all of `entries` hold. */
  sought = '';
  error = '';
  /** Whether the reader is at the end. If not, nothing above is taken away to make room. */
  following = true;
  /** The end was let go of, to make room for earlier entries. */
  hasLater = false;
  private readonly read: ReadConversation;
  private before: number | null = null;
  private cursor = 0;
  private wanted = '';
  private work: Promise<void> = Promise.resolve();
  private syncQueued = false;

  constructor(read: ReadConversation) {
    super();
    this.read = read;
  }

  get hasEarlier(): boolean {
    return this.before !== null;
  }

  /** Fetches what has changed. */
  sync(): Promise<void> {
    if (this.syncQueued) return this.work;
    this.syncQueued = true;
    return this.inTurn(async () => {
      this.syncQueued = false;
      const startsOver = !this.id || this.wanted !== this.sought || (this.following && this.hasLater);
      if (startsOver) return this.loadEnd();
      const page = await this.fetch({ after: this.cursor });
      if (!page) return;
      if (page.more && this.following) return this.loadEnd();
      this.cursor = page.cursor;
      this.merge(page.entries.filter((entry) => this.isWithin(entry)));
      if (page.more) void this.sync();
    });
  }

  /** Goes to the end and stays with it. */
  follow(): Promise<void> {
    this.following = true;
    return this.sync();
  }

  search(text: string): Promise<void> {
    this.wanted = text.trim();
    return this.wanted === this.sought ? this.work : this.sync();
  }

  earlier(): Promise<void> {
    this.following = false;
    return this.inTurn(async () => {
      const page = this.before === null ? undefined : await this.fetch({ before: this.before });
      if (!page) return;
      this.before = page.earlier;
      this.merge(page.entries);
    });
  }

  private async loadEnd(): Promise<void> {
    const q = this.wanted;
    this.replaceWith(await this.read({ q, limit: PAGE_ENTRIES }));
    this.sought = q;
  }

  /** Gives nothing when the pane is in another conversation by now, whose end then takes this one's place. */
  private async fetch(
    cursor: Pick<ConversationQuery, 'before' | 'after'>,
  ): Promise<Conversation | undefined> {
    const conversation_id = this.id ?? undefined;
    const page = await this.read({ ...cursor, conversation_id, q: this.sought, limit: PAGE_ENTRIES });
    this.facts = page.facts;
    this.truncated = page.truncated;
    if (page.conversation_id === this.id) return page;
    this.replaceWith(page);
    return undefined;
  }

  private replaceWith(page: Conversation): void {
    this.state = page.state;
    this.id = page.conversation_id;
    this.entries = page.entries;
    this.facts = page.facts;
    this.truncated = page.truncated;
    this.before = page.earlier;
    this.cursor = page.cursor;
    this.hasLater = false;
    this.following = true;
  }

  private isWithin({ position }: ConversationEntry): boolean {
    const last = this.hasLater ? this.entries.at(-1)?.position : undefined;
    return position >= (this.before ?? 0) && position <= (last ?? position);
  }

  private merge(added: readonly ConversationEntry[]): void {
    const byId = new Map([...this.entries, ...added].map((entry) => [entry.id, entry]));
    const all = [...byId.values()].sort((a, b) => a.position - b.position || (a.id < b.id ? -1 : 1));
    if (all.length > MAX_ENTRIES && this.following) this.before = all.at(-MAX_ENTRIES)?.position ?? null;
    else if (all.length > MAX_ENTRIES) this.hasLater = true;
    const kept = all.filter(({ position }) => position >= (this.before ?? 0));
    this.entries = this.hasLater ? kept.slice(0, MAX_ENTRIES) : kept;
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.work = this.work.then(async () => {
      try {
        await step();
        this.error = '';
      } catch (error) {
        this.error = messageOf(error);
      }
      this.changed();
    });
    return this.work;
  }
}
