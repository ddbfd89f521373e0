import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import type { NotifySettings } from '../config/notify.ts';
import type { CoreEvent, CorePanes } from '../core.ts';
import type { TaskEvent } from '../tasks/api.ts';
import type { Bulletin } from './bulletin.ts';
import type { BulletinBoard } from './bulletin-board.ts';
import { type Matter, Matters } from './matters.ts';
import type { Presence } from './presence.ts';
import { isQuiet } from './quiet-hours.ts';
import type { Delivery, Notice, Recipient } from './recipient.ts';
import type { Table } from './table.ts';
import { isCoveredBy, TASK_SETTLES_MS } from './task-overlap.ts';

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
  readonly tasks: () => readonly Task[];
  readonly table: Table<Matter>;
  readonly bulletins: BulletinBoard;
  readonly presence: Presence;
  readonly settings: Pick<NotifySettings, 'holdMs' | 'remindMs'>;
  readonly recipients: () => readonly Recipient[];
  readonly warn: (message: string) => void;
}

type Open =
  | { readonly matter: Matter; readonly pane: Pane; readonly task?: undefined }
  | { readonly matter: Matter; readonly pane: Pane | undefined; readonly task: Task };

/** Decides what to tell whom, and when. With no recipient it does nothing at all. */
export class Notifier {
  readonly #parts: NotifierParts;
  readonly #matters: Matters;
  /** The panes that have something open, as last announced. */
  readonly #open = new Map<string, Pane>();
  readonly #tasks = new Map<string, Task>();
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
      closed: (matter) => this.#withdraw(matter),
    });
    parts.bulletins.onPost(() => this.#review());
  }

  /** Reads every pane and task anew: at the start, and whenever the recipients or their wishes have changed. */
  refresh(): void {
    if (!this.#isListening) return;
    const panes = this.#parts.panes.list();
    const listed = new Set(panes.map((pane) => pane.uid));
    this.#tasks.clear();
    for (const task of this.#parts.tasks()) this.#followTask(task);
    for (const { uid, kind } of this.#matters.all()) {
      if (kind === 'task' && !this.#tasks.has(uid)) this.#matters.forgetTask(uid);
      if (kind !== 'task' && !listed.has(uid)) this.#matters.forgetPane(uid);
    }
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
    if (event.event !== 'pane_update') return;
    // The end of a task's mute or snooze comes as news of its pane.
    if (this.#follow(event) || event.task !== undefined) this.#review();
  }

  hearTask(event: TaskEvent): void {
    if (!this.#isListening) return;
    if (event.event === 'task_update') {
      this.#followTask(event);
    } else {
      this.#tasks.delete(event.id);
      this.#matters.forgetTask(event.id);
    }
    this.#review();
  }

  /** A question that was put off is told again when its snooze ends. */
  snoozed(uid: string): void {
    this.#matters.tellAgain(uid);
  }

  forgetRecipient(id: string): void {
    this.#matters.forgetRecipient(id);
    this.#retries.delete(id);
  }

  /** For a recipient that is known to be within reach again. */
  retryNow(id: string): void {
    if (this.#retries.delete(id)) this.#review();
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

  #followTask(task: Task): void {
    this.#tasks.set(task.id, task);
    this.#matters.followTask(task);
  }

  #openTasks(): Open[] {
    const waiting = [...this.#tasks.values()].flatMap((task) => {
      const matter = this.#matters.ofTask(task.id);
      return matter && !matter.isSeen ? [{ matter, task }] : [];
    });
    const panes = waiting.some(({ task }) => task.uid) ? this.#parts.panes.list() : [];
    return waiting.map((item) => ({ ...item, pane: panes.find(({ uid }) => uid === item.task.uid) }));
  }

  #review(): void {
    clearTimeout(this.#timer);
    if (this.#isStopped) return;
    const open: Open[] = [...this.#open.values()].flatMap((pane) =>
      this.#matters.follow(pane).map((matter) => ({ matter, pane })),
    );
    open.push(...this.#openTasks());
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
    const bulletin = this.#parts.bulletins.nextFor(recipient);
    if (!first && !bulletin) {
      this.#retries.delete(id);
      return NEVER;
    }
    const matterAt = first?.dueAt ?? NEVER;
    const dueAt = Math.max(bulletin ? now : matterAt, this.#retries.get(id)?.at ?? 0);
    if (dueAt > now) return dueAt;
    if (isQuiet(preferences.quiet, timeZone, now)) return now + QUIET_POLL_MS;

    if (first && matterAt <= now && !this.#parts.presence.holds(id)) {
      const alike = untold.filter((other) => other !== first && isSameError(other.matter, first.matter));
      return this.#occupy(id, () => this.#tell(recipient, first, alike));
    }
    // No pane shows a bulletin, so being at the desk does not hold it.
    return bulletin ? this.#occupy(id, () => this.#tellBulletin(recipient, bulletin)) : now + DESK_POLL_MS;
  }

  #occupy(recipientId: string, tell: () => Promise<void>): number {
    this.#busy.add(recipientId);
    const told = tell().finally(() => this.#busy.delete(recipientId));
    this.#track(told.then(() => this.#review()));
    return NEVER;
  }

  #dueAt({ matter, pane, task }: Open, { id, preferences, since }: Recipient): number {
    const { kind } = matter;
    const { holdMs, remindMs } = this.#parts.settings;
    const isEvent = ['turn', 'error', 'memory'].includes(kind) || task?.outcome === 'failed';
    if (pane?.muted || !preferences[kind] || (isEvent && matter.since < since)) return NEVER;
    const owner = preferences.task ? this.#tasks.get(pane?.task ?? '') : undefined;
    if (owner && isCoveredBy(owner, matter, this.#matters.ofTask(owner.id)?.told[id])) return NEVER;
    const wakesAt = pane?.snoozed_until ? Date.parse(pane.snoozed_until) : 0;
    const told = matter.told[id];
    if (!told?.count) {
      const leastMs = owner && (kind === 'turn' || kind === 'error') ? TASK_SETTLES_MS : 0;
      const waitMs = Math.max(holdMs, kind === 'possibly' ? POSSIBLY_AFTER_MS : leastMs);
      // It began in what is now the future, if the clock was set back.
      return Math.max(matter.since > Date.now() ? 0 : matter.since + waitMs, wakesAt);
    }
    const reminds = kind === 'question' && told.count === 1 && remindMs > 0;
    return reminds ? Math.max(told.at + remindMs, wakesAt) : NEVER;
  }

  async #tell(recipient: Recipient, item: Open, alike: readonly Open[]): Promise<void> {
    const { matter } = item;
    const { id } = recipient;
    const count = (matter.told[id]?.count ?? 0) + 1;
    const sameErrorAt = this.#sameErrorToldAt(matter, id);
    if (sameErrorAt === undefined) {
      const delivery = await this.#settled(deliver(recipient, item, alike, count > 1));
      if (this.#willRetry(id, delivery)) return;
    }
    const told = { at: sameErrorAt ?? Date.now(), count };
    for (const other of alike) this.#matters.markTold(other.matter, id, told);
    const isStillOpen = this.#matters.markTold(matter, id, told);
    const isWithdrawn = matter.kind === 'question' || matter.kind === 'task';
    if (!isStillOpen && isWithdrawn) this.#withdraw({ ...matter, told: { [id]: told } });
  }

  async #tellBulletin(recipient: Recipient, bulletin: Bulletin): Promise<void> {
    const delivery = await this.#settled(recipient.tellBulletin(bulletin));
    if (!this.#willRetry(recipient.id, delivery)) this.#parts.bulletins.markTold(bulletin.id, recipient.id);
  }

  #settled(delivery: Promise<Delivery>): Promise<Delivery> {
    return delivery.catch((error: Error) => {
      this.#parts.warn(`a notification could not be sent: ${error.message}`);
      return { state: 'later' };
    });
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

  #withdraw({ uid, kind, signature: promptId, told }: Matter): void {
    for (const recipient of this.#parts.recipients()) {
      // A page in use clears its device's notifications itself.
      if (!told[recipient.id] || this.#parts.presence.isInUse(recipient.id)) continue;
      this.#track(kind === 'task' ? recipient.withdrawTask(uid) : recipient.withdraw({ uid, promptId }));
    }
  }

  #track(work: Promise<unknown>): void {
    const tracked = work
      .catch((error: Error) => this.#parts.warn(`notifications: ${error.message}`))
      .finally(() => this.#work.delete(tracked));
    this.#work.add(tracked);
  }
}

function deliver(to: Recipient, item: Open, alike: readonly Open[], isReminder: boolean): Promise<Delivery> {
  if (item.task) return to.tellTask(item.task);
  const panes = [item.pane, ...alike.flatMap(({ pane }) => pane ?? [])] as const;
  return to.tell({ kind: item.matter.kind as Notice['kind'], panes, isReminder });
}

function isSameError(one: Matter, other: Matter): boolean {
  return one.fault !== undefined && one.fault === other.fault;
}
