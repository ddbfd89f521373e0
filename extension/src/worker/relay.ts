import { RelayClient } from '@beckon/shared/client/relay-client';
import { abandon } from '@beckon/shared/outbox/changes';
import { Dispatcher } from '@beckon/shared/outbox/dispatcher';
import { isOpen, type OutboxEntry, wasTyped } from '@beckon/shared/outbox/entry';
import { outlookOf } from '@beckon/shared/outbox/rules';
import { OutboxStore } from '@beckon/shared/outbox/store';
import type { RelayEvent } from '@beckon/shared/protocol/events';
import type { Heard, Link, RelayView } from '../common/relay-view.ts';
import { outboxOf, type PairedRelay } from '../common/storage.ts';
import { RelayWatch } from './relay-watch.ts';

/** Long enough for an open popup to have shown the outcome. */
const ANSWER_KEPT_MS = 60_000;

/** One paired relay: what it tells, and the outbox that goes to it. */
export class Relay {
  readonly paired: PairedRelay;
  readonly client: RelayClient;
  readonly watch: RelayWatch;
  readonly outbox: OutboxStore;
  readonly dispatcher: Dispatcher;
  private readonly changed: () => void;
  private extras: Pick<Heard, 'session' | 'quickReplies'>;
  private outlook = '';

  constructor(paired: PairedRelay, heard: Heard, changed: () => void) {
    this.paired = paired;
    this.changed = changed;
    this.extras = { session: heard.session, quickReplies: heard.quickReplies };
    this.client = new RelayClient(paired.base, paired.token);
    this.outbox = new OutboxStore({ ...outboxOf(paired.id), changed });
    this.watch = new RelayWatch(this.client, heard, {
      event: (event) => this.hear(event),
      linkChanged: (before) => this.followLink(before),
    });
    this.dispatcher = new Dispatcher({
      store: this.outbox,
      client: () => this.client,
      isLinked: () => this.watch.link === 'live',
      isDown: () => this.watch.isDown,
    });
  }

  get heard(): Heard {
    return { ...this.extras, panes: [...this.watch.panes.values()], heardAt: this.watch.heardAt };
  }

  get view(): RelayView {
    const { id, base, deviceId } = this.paired;
    return {
      id,
      base,
      deviceId,
      ...this.heard,
      link: this.watch.link,
      refusal: this.watch.refusal,
      sources: this.watch.sources,
    };
  }

  start(): void {
    if (!this.paired.token) this.watch.revoke();
    this.watch.open();
    void this.flush();
  }

  stop(): void {
    this.watch.close();
    this.dispatcher.courier.giveUpWaiting();
    this.outbox.close();
  }

  /** Call every few seconds. */
  tick(): void {
    this.watch.checkSilence();
    // One that is held changes only with its pane, or by the person's hand.
    if (this.outbox.entries.some((sent) => isOpen(sent) && sent.fate.state !== 'held')) void this.flush();
  }

  async flush(): Promise<void> {
    await (this.watch.link === 'revoked' ? this.outbox.change(abandon) : this.dispatcher.flush());
  }

  private hear(event: RelayEvent): void {
    if (event.event === 'heartbeat') {
      this.forgetSpentAnswers();
      return;
    }
    if (event.event === 'reply_update') this.dispatcher.hear(event);
    if (event.event === 'snapshot' || event.event === 'quick_replies_update') void this.loadExtras();
    const before = this.outlook;
    this.outlook = outlookOf(this.outbox.entries, this.watch.panes);
    if (this.outlook !== before) void this.flush();
    this.changed();
  }

  private followLink(before: Link): void {
    // What has hung since before the link came or went would hold up the next try.
    if (before === 'offline' || this.watch.link === 'offline') this.dispatcher.courier.giveUpWaiting();
    void this.flush();
    this.changed();
  }

  /** What cannot be had stays as it was: the relay enforces its limits itself. */
  private async loadExtras(): Promise<void> {
    const [session, saved] = await Promise.all([
      this.client.session().catch(() => this.extras.session),
      this.client.quickReplies().catch(() => undefined),
    ]);
    this.extras = { session, quickReplies: saved?.replies ?? this.extras.quickReplies };
    this.changed();
  }

  /** The popup tidies the outbox, but one who answers from notifications may never open it. */
  private forgetSpentAnswers(): void {
    const isSpent = (sent: OutboxEntry): boolean => {
      const stands = this.watch.panes.get(sent.uid)?.prompt_id === sent.question?.prompt_id;
      const isOld = Date.now() - sent.writtenAt > ANSWER_KEPT_MS;
      return sent.action === 'answer' && wasTyped(sent) && !sent.text && !stands && isOld;
    };
    const spent = this.outbox.entries.filter(isSpent);
    if (spent.length > 0) void this.outbox.change((entries) => spent.map(({ id }) => entries.delete(id)));
  }
}
