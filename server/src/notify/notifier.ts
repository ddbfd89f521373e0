import type { Pane } from '@beckon/shared/protocol/pane';
import type { NotifySettings } from '../config/notify.ts';
import type { CoreEvent, CorePanes } from '../core.ts';
import { type Matter, Matters } from './matters.ts';
import type { Presence } from './presence.ts';
import { isQuiet } from './quiet-hours.ts';
import type { Delivery, Recipient } from './recipient.ts';
import type { Table } from './table.ts';

const POSSIBLY_AFTER_MS = 60_000;
/** An error that was told this lately is not told again for another pane. */
const SAME_ERROR_MS = 10 * 60_000;
/** Nothing announces that the desk has gone quiet, or that quiet hours are over. */
const DESK_POLL_MS = 1000;
const QUIET_POLL_MS = 30_000;
const LONGEST_SLEEP_MS = 60 * 60_000;
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 5 * 60_000;
const LONGEST_RETRY_AFTER_MS = 60 * 60_000;
/** About a day's worth: a home line can be down for a night. */
const MAX_TRIES = 300;
const NEVER = Number.POSITIVE_INFINITY;

export interface NotifierParts {
  readonly panes: Pick<CorePanes, 'list' | 'session'>;
  readonly table: Table<Matter>;
  readonly presence: Presence;
  readonly settings: Pick<NotifySettings, 'holdMs' | 'remindMs'>;
  readonly recipients: () => readonly Recipient[];
  readonly warn: (message: string) => void;
}

interface Open {
  readonly matter: Matter;
  readonly pane: Pane;
}

/** Decides what to tell whom, and when. With no recipient it does nothing at all. */
export class Notifier {
  readonly #parts: NotifierParts;
  readonly #matters: Matters;
  /** The panes that have something open, as last announced. */
  readonly #open = new Map<string, Pane>();
  /** A recipient is told one thing at a time. */
  readonly #busy = new Set<string>();
  readonly #work = new Set<Promise<unknown>>();
  readonly #retries = new Map<string, { tries: number; at: number }>();
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(parts: NotifierParts) {
    this.#parts = parts;
    this.#matters = new Matters(parts.table, {
      lastMessage: (uid) => parts.panes.session(uid).lastMessage,
      closed: (question) => this.#withdraw(question),
    });
  }

  /** Reads every pane anew: at the start, and whenever the recipients or their wishes have changed. */
  refresh(): void {
    if (!this.#isListening) return;
    const panes = this.#parts.panes.list();
    const listed = new Set(panes.map((pane) => pane.uid));
    for (const { uid } of this.#matters.all()) if (!listed.has(uid)) this.#matters.forgetPane(uid);
    this.#open.clear();
    for (const pane of panes) this.#follow(pane);
    this.#review();
  }

  hear(event: CoreEvent): void {
    if (!this.#isListening) return;
    if (event.event === 'reply_update') this.#matters.replied(event.uid);
    if (event.event === 'pane_removed') {
      this.#open.delete(event.uid);
      this.#matters.forgetPane(event.uid);
    }
    if (event.event === 'pane_update' && this.#follow(event)) this.#review();
  }

  /** A question that was put off is told again when its snooze ends. */
  snoozed(uid: string): void {
    this.#matters.tellAgain(uid);
  }

  forgetRecipient(id: string): void {
    this.#matters.forgetRecipient(id);
    this.#retries.delete(id);
  }

  /** Waits for what is on its way, so that the next start does not send it again. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    await Promise.all(this.#work);
  }

  get #isListening(): boolean {
    return !this.#isStopped && this.#parts.recipients().length > 0;
  }

  /** Gives whether the pane has something open. */
  #follow(pane: Pane): boolean {
    if (this.#matters.follow(pane).length > 0) this.#open.set(pane.uid, pane);
    else this.#open.delete(pane.uid);
    return this.#open.has(pane.uid);
  }

  #review(): void {
    clearTimeout(this.#timer);
    if (this.#isStopped) return;
    const open = [...this.#open.values()].flatMap((pane) =>
      this.#matters.follow(pane).map((matter) => ({ matter, pane })),
    );
    const next = Math.min(...this.#parts.recipients().map((recipient) => this.#serve(recipient, open)));
    if (next === NEVER) return;
    this.#timer = setTimeout(() => this.#review(), Math.min(next - Date.now(), LONGEST_SLEEP_MS));
  }

  /** Tells the recipient what is due first. Gives when to look again. */
  #serve(recipient: Recipient, open: readonly Open[]): number {
    const { id, preferences, timeZone } = recipient;
    if (this.#busy.has(id)) return NEVER;
    const now = Date.now();
    const untold = open
      .map((item) => ({ ...item, dueAt: this.#dueAt(item, recipient) }))
      .filter(({ dueAt }) => dueAt !== NEVER)
      .sort((a, b) => a.dueAt - b.dueAt);
    const [first] = untold;
    if (!first) {
      this.#retries.delete(id);
      return NEVER;
    }
    const dueAt = Math.max(first.dueAt, this.#retries.get(id)?.at ?? 0);
    if (dueAt > now) return dueAt;
    if (isQuiet(preferences.quiet, timeZone, now)) return now + QUIET_POLL_MS;
    if (this.#parts.presence.holds(id)) return now + DESK_POLL_MS;

    const alike = untold.filter((other) => other !== first && isSameError(other.matter, first.matter));
    this.#busy.add(id);
    const told = this.#tell(recipient, first, alike).finally(() => this.#busy.delete(id));
    this.#track(told.then(() => this.#review()));
    return NEVER;
  }

  #dueAt({ matter, pane }: Open, { id, preferences, since }: Recipient): number {
    const { kind } = matter;
    const { holdMs, remindMs } = this.#parts.settings;
    const isPast = ['turn', 'error', 'memory'].includes(kind) && matter.since < since;
    if (pane.muted || !preferences[kind] || isPast) return NEVER;
    const wakesAt = pane.snoozed_until ? Date.parse(pane.snoozed_until) : 0;
    const told = matter.told[id];
    if (!told?.count) {
      const waitMs = kind === 'possibly' ? Math.max(holdMs, POSSIBLY_AFTER_MS) : holdMs;
      // It began in what is now the future, if the clock was set back.
      return Math.max(matter.since > Date.now() ? 0 : matter.since + waitMs, wakesAt);
    }
    const reminds = kind === 'question' && told.count === 1 && remindMs > 0;
    return reminds ? Math.max(told.at + remindMs, wakesAt) : NEVER;
  }

  async #tell(recipient: Recipient, { matter, pane }: Open, alike: readonly Open[]): Promise<void> {
    const { id } = recipient;
    const count = (matter.told[id]?.count ?? 0) + 1;
    const sameErrorAt = this.#sameErrorToldAt(matter, id);
    if (sameErrorAt === undefined) {
      const panes = [pane, ...alike.map((other) => other.pane)] as const;
      const delivery = await recipient
        .tell({ kind: matter.kind, panes, isReminder: count > 1 })
        .catch((error: Error): Delivery => {
          this.#parts.warn(`a notification could not be sent: ${error.message}`);
          return { state: 'later' };
        });
      if (this.#willRetry(id, delivery)) return;
    }
    const told = { at: sameErrorAt ?? Date.now(), count };
    for (const other of alike) this.#matters.markTold(other.matter, id, told);
    const isStillOpen = this.#matters.markTold(matter, id, told);
    if (!isStillOpen && matter.kind === 'question') this.#withdraw({ ...matter, told: { [id]: told } });
  }

  #sameErrorToldAt(matter: Matter, recipientId: string): number | undefined {
    return this.#matters
      .all()
      .filter((other) => isSameError(other, matter))
      .map((other) => other.told[recipientId]?.at)
      .find((at) => at !== undefined && Date.now() - at < SAME_ERROR_MS);
  }

  #willRetry(recipientId: string, delivery: Delivery): boolean {
    const tries = (this.#retries.get(recipientId)?.tries ?? 0) + 1;
    this.#retries.delete(recipientId);
    if (delivery.state !== 'later' || tries >= MAX_TRIES) return false;
    const backoffMs = Math.min(FIRST_RETRY_MS * 2 ** (tries - 1), LONGEST_RETRY_MS);
    const askedMs = Math.min(delivery.afterMs ?? 0, LONGEST_RETRY_AFTER_MS);
    this.#retries.set(recipientId, { tries, at: Date.now() + Math.max(backoffMs, askedMs) });
    return true;
  }

  #withdraw({ uid, signature: promptId, told }: Matter): void {
    for (const recipient of this.#parts.recipients()) {
      // A page in use clears its device's notifications itself.
      if (!told[recipient.id] || this.#parts.presence.isInUse(recipient.id)) continue;
      this.#track(recipient.withdraw({ uid, promptId }));
    }
  }

  #track(work: Promise<unknown>): void {
    const tracked = work
      .catch((error: Error) => this.#parts.warn(`notifications: ${error.message}`))
      .finally(() => this.#work.delete(tracked));
    this.#work.add(tracked);
  }
}

function isSameError(one: Matter, other: Matter): boolean {
  return one.fault !== undefined && one.fault === other.fault;
}
