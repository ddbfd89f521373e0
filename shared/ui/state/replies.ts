import type { Reply } from '../../src/client/reply.ts';
import type { Ending } from '../../src/outbox/changes.ts';
import {
  type Composed,
  composeAnswer,
  composeInterrupt,
  composeKeys,
  composeMessage,
  type MessageOptions,
} from '../../src/outbox/compose.ts';
import type { Dispatch } from '../../src/outbox/dispatcher.ts';
import {
  type Entries,
  isOpen,
  isUnfinished,
  isUntold,
  isWaiting,
  needsAttention,
  type OutboxEntry,
} from '../../src/outbox/entry.ts';
import { OutboxStore, type StoreOptions } from '../../src/outbox/store.ts';
import { standsIn } from '../../src/outbox/text.ts';
import type { KeysRequest } from '../../src/protocol/input.ts';
import type { Pane } from '../../src/protocol/pane.ts';
import type { Answer } from '../answer.ts';
import type { DraftOrigin } from '../bk-desk-draft.ts';
import { labelOf } from '../pane-words.ts';
import { type Drafts, draftKey } from './drafts.ts';
import { fileOutcomes } from './reply-text.ts';
import { Store } from './store.ts';

export interface RepliesOptions<Sender> extends Omit<StoreOptions, 'changed'> {
  readonly dispatcher: (store: OutboxStore) => Sender;
  readonly drafts: Drafts;
  /** Called whenever a reply's fate has changed. */
  readonly report: (sent: OutboxEntry) => void;
}

/** This page's view of the outbox, and the ways into it. */
export class Replies<Sender extends Dispatch = Dispatch> extends Store {
  readonly store: OutboxStore;
  readonly dispatcher: Sender;
  private readonly options: RepliesOptions<Sender>;
  /** Shown from the tap on, so that a second tap finds the buttons disabled. */
  private readonly unstored = new Map<string, OutboxEntry>();
  /** Messages that the browser would not store. Their text stays in its field until it has been typed. */
  private readonly stillDrafts = new Set<string>();
  private fates: Map<string, string> | undefined;

  constructor(options: RepliesOptions<Sender>) {
    super();
    this.options = options;
    this.store = new OutboxStore({ ...options, changed: () => this.takeChanges() });
    this.dispatcher = options.dispatcher(this.store);
  }

  all(): OutboxEntry[] {
    return [...this.store.entries, ...this.unstored.values()];
  }

  get waiting(): OutboxEntry[] {
    return this.all().filter(isWaiting);
  }

  latestAnswer(pane: Pane): OutboxEntry | undefined {
    return this.all().findLast(
      (sent) => sent.uid === pane.uid && sent.question?.prompt_id === pane.prompt_id,
    );
  }

  draftOrigin(pane: Pane): DraftOrigin {
    const own = this.all().findLast((sent) => standsIn(sent, pane));
    if (!own) return 'desk';
    return isUnfinished(own) ? 'unfinished' : 'delivered';
  }

  /** Whether a reply of this kind is on its way to the pane just now. */
  isPending(uid: string, action: Reply['action']): boolean {
    return this.all().some(
      (sent) => sent.uid === uid && sent.action === action && sent.fate.state === 'sending',
    );
  }

  /** Whether the text in a pane's message field is also in the outbox. */
  holdsDraftOf(uid: string): boolean {
    return this.all().some((sent) => sent.uid === uid && this.stillDrafts.has(sent.id));
  }

  async answer(pane: Pane, answer: Answer): Promise<void> {
    await this.submit(pane, composeAnswer(pane, labelOf(pane), answer));
  }

  async message(pane: Pane, text: string, options: MessageOptions = {}): Promise<void> {
    const composed = composeMessage(pane, labelOf(pane), text, options);
    if (!options.send_draft) this.stillDrafts.add(composed.entry.id);
    await this.submit(pane, composed);
  }

  interrupt(pane: Pane): Promise<Ending | undefined> {
    return this.submit(pane, composeInterrupt(pane, labelOf(pane)));
  }

  keys(pane: Pane, keys: Omit<KeysRequest, 'reply_id'>): Promise<Ending | undefined> {
    return this.submit(pane, composeKeys(pane, labelOf(pane), keys));
  }

  /** Changes the outbox for the person, and sends what may go then. */
  async change(edit: (entries: Entries) => void): Promise<void> {
    await this.store.change(edit);
    await this.dispatcher.flush();
  }

  /** Forgets a reply that has ended. Its text stays a draft. */
  dismiss(id: string): Promise<void> {
    return this.store.change((entries) => void entries.delete(id));
  }

  /** Takes a reply out of the outbox, with its text left as a draft. Gives false if it has gone out meanwhile. */
  async withdraw(id: string): Promise<boolean> {
    const withdrawn = await this.store.change((entries) => {
      const entry = entries.get(id);
      if (!entry || !isWaiting(entry) || entry.tried) return false;
      this.options.drafts.takeBack(entry);
      return entries.delete(id);
    });
    void this.dispatcher.flush();
    return withdrawn;
  }

  /** Forgets replies that went well, once their question has gone. */
  prune(panes: ReadonlyMap<string, Pane>): void {
    const spent = this.store.entries.filter((sent) => {
      const pane = panes.get(sent.uid);
      const stands = (sent.question && pane?.prompt_id === sent.question.prompt_id) || standsIn(sent, pane);
      return !stands && sent.filed && (sent.action === 'keys' || !needsAttention(sent));
    });
    if (spent.length > 0) void this.store.change((entries) => spent.map(({ id }) => entries.delete(id)));
  }

  private async submit(pane: Pane, composed: Composed): Promise<Ending | undefined> {
    this.unstored.set(composed.entry.id, composed.entry);
    this.changed();
    try {
      return await this.dispatcher.submit(composed, pane);
    } finally {
      if (this.unstored.delete(composed.entry.id)) this.changed();
    }
  }

  private takeChanges(): void {
    const { store, options, fates } = this;
    this.fates = new Map(store.entries.map(({ id, fate }) => [id, fate.state]));
    for (const { id } of store.entries) this.unstored.delete(id);
    this.releaseFields();
    const news = store.entries.filter(({ id, fate }) => fates && fate.state !== fates.get(id));
    for (const sent of news) options.report(sent);

    const isUnfiled = (sent: OutboxEntry) => !isOpen(sent) && sent.filed !== sent.fate.state;
    const isSeenNow = (sent: OutboxEntry) => !document.hidden && isUntold(sent);
    if (store.entries.some((sent) => isUnfiled(sent) || isSeenNow(sent))) {
      void store.change((entries) => {
        fileOutcomes(entries, options.drafts);
        for (const sent of entries.values())
          if (isSeenNow(sent)) entries.set(sent.id, { ...sent, told: sent.fate.state });
      });
    }
    this.changed();
  }

  /** A message leaves its field once it is safe in the outbox, or has its outcome. */
  private releaseFields(): void {
    const { store, stillDrafts } = this;
    const { drafts } = this.options;
    // The page that wrote it may have closed before it could empty the field.
    const isLeftOver = ({ action, uid, writtenAt }: OutboxEntry) =>
      action === 'message' && (drafts.timeOf(draftKey(uid)) ?? writtenAt) < writtenAt;
    for (const sent of store.entries.filter(
      (entry) => stillDrafts.has(entry.id) || (!entry.filed && isLeftOver(entry)),
    )) {
      if (isOpen(sent) && !store.isSaved(sent.id)) continue;
      stillDrafts.delete(sent.id);
      if (drafts.whole(sent.uid) === sent.text) drafts.delete(draftKey(sent.uid));
    }
  }
}
