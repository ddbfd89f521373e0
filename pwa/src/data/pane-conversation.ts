import { Unreachable } from '@beckon/shared/client/errors';
import type {
  Conversation,
  ConversationEntry,
  ConversationFacts,
  ConversationQuery,
} from '@beckon/shared/protocol/conversation';
import { Store } from '@beckon/shared/ui/state/store';
import { loadConversation, saveConversation } from './cache/conversations.ts';
import type { CachedConversation } from './cache/db.ts';
import { RequestQueue } from './pane-queue.ts';

export type ReadConversation = (query: ConversationQuery) => Promise<Conversation>;

export const PAGE_ENTRIES = 60;
/** A device that is further behind starts again from the end. */
const CATCH_UP_ENTRIES = 300;
/** As many as a phone lays out without a stutter. The rest stays a request away. */
export const MAX_ENTRIES = 1000;

/** An unbroken stretch of one pane's conversation or, while searching, of its matches. */
export class PaneConversation extends Store {
  /** Undefined until the cache or the relay has said. */
  state: Conversation['state'] | undefined;
  id: string | null = null;
  entries: readonly ConversationEntry[] = [];
  facts: ConversationFacts = {};
  truncated = false;
  /** The text that all of `entries` hold. */
  sought = '';
  /** The matches are those among the entries on this device. */
  searchedHere = false;
  /** This conversation took the place of another that the device knew. */
  renewed = false;
  /** When the relay last spoke of it. */
  asOf: number | undefined;
  /** Whether the relay has spoken since the link was last down. */
  current = false;
  /** Whether the cache has been asked. */
  restored = false;
  /** Whether the reader is at the end. If not, nothing above is taken away to make room. */
  following = true;
  /** The end was let go of, to make room for earlier entries. */
  hasLater = false;
  private readonly uid: string;
  private readonly read: ReadConversation;
  private readonly requests = new RequestQueue(() => this.changed());
  private before: number | null = null;
  private cursor = 0;
  private wanted = '';
  private linkIsDown = false;
  /** The unfiltered end, as the cache has it. */
  private kept: CachedConversation | undefined;

  constructor(uid: string, read: ReadConversation) {
    super();
    this.uid = uid;
    this.read = read;
    void this.requests.run(async () => {
      this.kept = await loadConversation(uid);
      this.restored = true;
      this.showKept();
    });
  }

  get error(): string {
    return this.linkIsDown ? '' : this.requests.error;
  }

  get hasEarlier(): boolean {
    return this.before !== null;
  }

  get offline(): boolean {
    return this.linkIsDown;
  }

  set offline(offline: boolean) {
    if (offline === this.linkIsDown) return;
    this.linkIsDown = offline;
    if (offline) this.current = false;
    this.changed();
  }

  /** Fetches what has changed. */
  sync(): Promise<void> {
    // At once, since a request on the link that died may hold up the queue.
    if (this.linkIsDown && this.isElsewhere) this.showKept();
    return this.requests.run(this.catchUp);
  }

  /** Goes to the end and stays with it. */
  follow(): Promise<void> {
    this.following = true;
    return this.sync();
  }

  search(text: string): Promise<void> {
    this.wanted = text.trim();
    return this.wanted === this.sought ? this.requests.drained : this.sync();
  }

  earlier(): Promise<void> {
    this.following = false;
    return this.requests.run(async () => {
      const page = this.before === null ? undefined : await this.fetch({ before: this.before });
      if (!page) return;
      this.before = page.earlier;
      this.merge(page.entries);
      await this.keep();
    });
  }

  /** Whether the entries held are not those that the reader asks for. */
  private get isElsewhere(): boolean {
    return this.wanted !== this.sought || (this.following && this.hasLater);
  }

  private readonly catchUp = async (): Promise<void> => {
    if (this.isElsewhere && (this.linkIsDown || !this.wanted)) this.showKept();
    if (this.linkIsDown) return;
    const askedAt = Date.now();
    try {
      if (!this.id || this.isElsewhere || this.searchedHere) await this.loadEnd();
      else await this.loadChanges();
    } catch (error) {
      if (error instanceof Unreachable && this.isElsewhere) this.showKept();
      this.current = false;
      throw error;
    }
    this.asOf = askedAt;
    this.current = !this.linkIsDown;
    this.changed();
    await this.keep();
  };

  private async loadChanges(): Promise<void> {
    const page = await this.fetch({ after: this.cursor, limit: CATCH_UP_ENTRIES });
    if (!page) return;
    if (page.more && this.following) return this.loadEnd();
    this.cursor = page.cursor;
    this.merge(page.entries.filter((entry) => this.isWithin(entry)));
    if (page.more) void this.sync();
  }

  private async loadEnd(): Promise<void> {
    const q = this.wanted;
    this.replaceWith(await this.read({ q, limit: PAGE_ENTRIES }));
    this.sought = q;
  }

  /** Gives nothing when the pane is in another conversation by now, whose end then takes this one's place. */
  private async fetch(
    range: Pick<ConversationQuery, 'before' | 'after' | 'limit'>,
  ): Promise<Conversation | undefined> {
    const q = this.sought;
    const page = await this.read({ limit: PAGE_ENTRIES, ...range, conversation_id: this.id ?? undefined, q });
    if (q !== this.sought) return undefined;
    this.facts = page.facts;
    this.truncated = page.truncated;
    if (page.conversation_id === this.id) return page;
    this.replaceWith(page);
    return undefined;
  }

  private async keep(): Promise<void> {
    const { state, id, entries, before, cursor, truncated, facts, asOf, renewed } = this;
    if (this.sought || this.hasLater || !state || !asOf) return;
    const held = { state, conversation_id: id, entries: [...entries], earlier: before, cursor };
    this.kept = { ...held, truncated, facts, asOf, renewed };
    await saveConversation(this.uid, this.kept);
  }

  private showKept(): void {
    const { kept, wanted } = this;
    if (!kept) return;
    const sought = wanted.toLowerCase();
    this.replaceWith({ ...kept, entries: kept.entries.filter((entry) => holds(entry, sought)) });
    this.sought = wanted;
    this.searchedHere = wanted !== '';
    this.renewed = kept.renewed;
    this.asOf = kept.asOf;
    this.changed();
  }

  private replaceWith(page: Omit<Conversation, 'more'>): void {
    if (this.id && page.conversation_id !== this.id) this.renewed = true;
    this.state = page.state;
    this.id = page.conversation_id;
    this.entries = page.entries;
    this.facts = page.facts;
    this.truncated = page.truncated;
    this.before = page.earlier;
    this.cursor = page.cursor;
    this.searchedHere = false;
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
}

/** As the relay matches. */
function holds({ text, tool }: ConversationEntry, sought: string): boolean {
  return [text, tool?.summary, tool?.output].some((part) => part?.toLowerCase().includes(sought));
}
