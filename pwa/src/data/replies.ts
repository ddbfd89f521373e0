import { deliver, leavesOutcomeOpen, triesEndAt } from '@beckon/shared/client/deliver';
import type { RelayClient } from '@beckon/shared/client/relay-client';
import type { Reply } from '@beckon/shared/client/reply';
import { add, type Ending, refusalOf, settle } from '@beckon/shared/outbox/changes';
import {
  type Composed,
  composeAnswer,
  composeInterrupt,
  composeKeys,
  composeMessage,
  type MessageOptions,
} from '@beckon/shared/outbox/compose';
import { Courier } from '@beckon/shared/outbox/courier';
import {
  type Entries,
  isOpen,
  isUnfinished,
  isUntold,
  isWaiting,
  needsAttention,
  type OutboxEntry,
} from '@beckon/shared/outbox/entry';
import type { KeysRequest, ReplyOutcome } from '@beckon/shared/protocol/input';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Answer } from '@beckon/shared/ui/answer';
import type { DraftOrigin } from '@beckon/shared/ui/bk-desk-draft';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { type Drafts, draftKey } from './drafts.ts';
import type { Link } from './live.ts';
import { carriedText, fileOutcomes, isSameText, standsIn } from './reply-text.ts';
import { openOutbox } from './storage.ts';
import { Store } from './store.ts';

export interface RepliesOptions {
  readonly client: () => RelayClient;
  readonly link: () => Link;
  readonly drafts: Drafts;
  /** Called whenever a reply's fate has changed. */
  readonly report: (sent: OutboxEntry) => void;
}

/** This page's view of the outbox, and the ways into it. */
export class Replies extends Store {
  readonly store = openOutbox(() => this.takeChanges());
  readonly courier: Courier;
  private readonly options: RepliesOptions;
  /** Shown from the tap on, so that a second tap finds the buttons disabled. */
  private readonly unstored = new Map<string, OutboxEntry>();
  /** Messages that the browser would not store. Their text stays in its field until it has been typed. */
  private readonly stillDrafts = new Set<string>();
  private fates: Map<string, string> | undefined;

  constructor(options: RepliesOptions) {
    super();
    this.options = options;
    const { client, link } = options;
    this.courier = new Courier({ store: this.store, client, isLinked: () => link() === 'live' });
  }

  all(): OutboxEntry[] {
    const { entries } = this.store;
    return [
      ...entries,
      ...[...this.unstored.values()].filter(({ id }) => !entries.some((entry) => entry.id === id)),
    ];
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
    const composed = composeAnswer(pane, labelOf(pane), answer);
    await (composed.entry.terms ? this.queue(pane, composed) : this.sendNow(pane, composed));
  }

  message(pane: Pane, text: string, options: MessageOptions = {}): Promise<void> {
    const composed = composeMessage(pane, labelOf(pane), text, options);
    if (!options.send_draft) this.stillDrafts.add(composed.entry.id);
    return this.queue(pane, composed);
  }

  interrupt(pane: Pane): Promise<Ending> {
    return this.sendNow(pane, composeInterrupt(pane, labelOf(pane)));
  }

  keys(pane: Pane, keys: Omit<KeysRequest, 'reply_id'>): Promise<Ending> {
    return this.sendNow(pane, composeKeys(pane, labelOf(pane), keys));
  }

  /** Changes the outbox for the person, and sends what may go then. */
  async change(edit: (entries: Entries) => void): Promise<void> {
    await this.store.change(edit);
    await this.courier.flush();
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
    void this.courier.flush();
    return withdrawn;
  }

  /** The relay's own news of a reply, which may come before the response or long after it. */
  hear({ reply_id: id, state }: ReplyOutcome): void {
    const isOurs = this.store.entries.some((sent) => sent.id === id);
    if (isOurs && state === 'confirmed')
      void this.store.change((entries) => settle(entries, id, { fate: { state } }));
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

  private get isOffline(): boolean {
    return this.options.link() === 'offline' || this.options.link() === 'login';
  }

  private async queue(pane: Pane, { entry }: Composed): Promise<void> {
    const waiting = { fate: { state: 'queued' }, terms: { ...entry.terms, waited: true } } as const;
    await this.add(pane, this.isOffline ? { ...entry, ...waiting } : entry);
    await this.courier.flush();
  }

  /** For what is never queued: a few tries while the person is looking, and then only the outcome is asked for. */
  private async sendNow(pane: Pane, { entry, reply }: Composed): Promise<Ending> {
    const { isOffline } = this;
    void this.add(pane, { ...entry, tried: true });
    let ending: Ending = {
      fate: { state: 'refused', reason: 'There is no link, and this is never queued.' },
    };
    try {
      const deadline = triesEndAt(entry.action, entry.writtenAt);
      if (!isOffline)
        ending = { fate: { state: (await deliver(this.options.client(), reply, deadline)).state } };
    } catch (error) {
      ending = leavesOutcomeOpen(error) ? { fate: { state: 'unheard' } } : refusalOf(entry, error);
    }
    await this.store.change((entries) => settle(entries, entry.id, ending));
    return ending;
  }

  private async add(pane: Pane, sent: OutboxEntry): Promise<void> {
    this.unstored.set(sent.id, sent);
    this.changed();
    await this.store.change((entries) => {
      for (const earlier of entries.values())
        if (takesPlaceOf(sent, earlier, pane)) entries.delete(earlier.id);
      add(entries, sent);
    });
    this.unstored.delete(sent.id);
  }

  private takeChanges(): void {
    const { store, options, fates } = this;
    this.fates = new Map(store.entries.map(({ id, fate }) => [id, fate.state]));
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
    for (const sent of store.entries.filter(({ id }) => stillDrafts.has(id))) {
      if (isOpen(sent) && !store.isSaved(sent.id)) continue;
      stillDrafts.delete(sent.id);
      if (drafts.whole(sent.uid) === sent.text) drafts.delete(draftKey(sent.uid));
    }
  }
}

/** A new try takes the place of an earlier one's bad news. */
function takesPlaceOf(sent: OutboxEntry, earlier: OutboxEntry, pane: Pane): boolean {
  const isSameTarget = earlier.uid === sent.uid && earlier.question?.prompt_id === sent.question?.prompt_id;
  if (!isSameTarget || earlier.action !== sent.action || !earlier.filed) return false;
  if (sent.action !== 'message')
    return !(standsIn(earlier, pane) && isSameText(carriedText(earlier), carriedText(sent)));
  // Where several messages were refused, each has its own notice.
  return (
    needsAttention(earlier) && !standsIn(earlier, pane) && isSameText(carriedText(earlier), carriedText(sent))
  );
}
