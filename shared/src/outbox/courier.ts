/*
 * Takes the outbox to the relay. Any number of couriers may work on one outbox, and any may die midway:
 *
 * - an entry is marked as tried before its request leaves, and a tried one is looked up before it is sent again;
 * - it keeps its `reply_id` for good, and the relay types an id once;
 * - a message goes only when those before it have their outcome.
 *
 * So the lock saves requests, and nothing depends on it.
 */
import { reasonFor } from '../../ui/fate.ts';
import { leavesOutcomeOpen, triesEndAt } from '../client/deliver.ts';
import { isRefused, messageOf, Unreachable } from '../client/errors.ts';
import { type RelayClient, TIMEOUT_MS } from '../client/relay-client.ts';
import { amend, type Ending, refusalOf, refusedAt, settle } from './changes.ts';
import { isOpen, type OutboxEntry } from './entry.ts';
import { holdOf, isBehindAnother, isFree, stalenessOf } from './rules.ts';
import type { OutboxStore } from './store.ts';

/** The lock's holder may be a tab that the system has frozen. */
const LOCK_WAIT_MS = 4000;

export interface CourierOptions {
  readonly store: Pick<OutboxStore, 'name' | 'entries' | 'settings' | 'change' | 'refresh'>;
  readonly client: () => RelayClient;
  /** Whether the relay was heard a moment ago. If not, it is asked something before a reply is risked. */
  readonly isLinked?: () => boolean;
}

export class Courier {
  private readonly options: CourierOptions;
  private readonly rounds = new Map<string, { done: Promise<unknown>; again: boolean }>();
  private requests = new AbortController();

  constructor(options: CourierOptions) {
    this.options = options;
  }

  /** Sends all that may go now. Gives the errors that kept something from the relay. */
  async flush(): Promise<unknown[]> {
    const { store } = this.options;
    await store.refresh();
    const uids = new Set(store.entries.filter(isOpen).map(({ uid }) => uid));
    const errors = await Promise.all([...uids].map((uid) => this.flushPane(uid)));
    return errors.filter((error) => error !== undefined);
  }

  /** Ends the requests that are under way: the link that they left on has gone. */
  giveUpWaiting(): void {
    this.requests.abort();
    this.requests = new AbortController();
  }

  private get client(): RelayClient {
    return this.options.client().until(this.requests.signal);
  }

  private flushPane(uid: string): Promise<unknown> {
    const underWay = this.rounds.get(uid);
    if (underWay) {
      underWay.again = true;
      return underWay.done;
    }
    const round = { again: true, done: Promise.resolve<unknown>(undefined) };
    const run = async (): Promise<unknown> => {
      let error: unknown;
      while (round.again) {
        round.again = false;
        error = await alone(`${this.options.store.name}:${uid}`, () => this.visit(uid));
      }
      return error;
    };
    this.rounds.set(uid, round);
    round.done = run().finally(() => this.rounds.delete(uid));
    return round.done;
  }

  /** Goes once through a pane's entries. */
  private async visit(uid: string): Promise<unknown> {
    const { store } = this.options;
    await store.refresh();
    let failure: unknown;
    for (const { id } of store.entries.filter((entry) => entry.uid === uid)) {
      const entry = store.entries.find((now) => now.id === id);
      if (!entry || !isOpen(entry)) continue;
      try {
        if (failure instanceof Unreachable) throw failure;
        await this.advance(entry);
      } catch (error) {
        failure = error;
        await this.leave(entry, error instanceof Unreachable ? undefined : messageOf(error));
      }
    }
    return failure;
  }

  /** Throws if the relay's word on the entry could not be had. */
  private async advance(entry: OutboxEntry): Promise<void> {
    const { store, isLinked } = this.options;
    const { terms } = entry;
    if (entry.tried && (await this.lookUp(entry))) return;
    if (!terms) {
      // Its page may still be trying, over a slow link.
      const lastEnd = triesEndAt(entry.action, entry.writtenAt) + TIMEOUT_MS;
      const isOver = entry.fate.state === 'unheard' || Date.now() > lastEnd;
      return isOver ? this.end(entry, refusedAt(entry, 'It never reached the relay.')) : undefined;
    }

    const isHeld = holdOf(entry, store.settings, Date.now()) !== undefined;
    const isBehind = isBehindAnother(entry, store.entries);
    const mayWait = isHeld || isBehind || terms.whenFree === true;
    const isLinkProven = entry.tried === true || !isLinked?.();
    if (!mayWait && !isLinkProven) return this.send(entry, { isLinkProven });

    const pane = await this.client.pane(entry.uid).catch(undefinedIfNotFound);
    if (!pane) return this.end(entry, refusedAt(entry, reasonFor('not_found')));
    // Until the earlier message has gone, nobody knows which turn this one may go into.
    const staleness = mayWait && !isBehind && !terms.editing ? stalenessOf(entry, pane) : undefined;
    if (staleness) return this.end(entry, refusedAt(entry, reasonFor(staleness), pane));
    if (isHeld || isBehind) return this.leave(entry, 'It waits for the message before it.');
    const isBusy = terms.whenFree && (!isFree(pane) || Date.now() < (terms.notBefore ?? 0));
    return isBusy ? this.leave(entry, 'It goes when the agent is free.') : this.send(entry, { isLinkProven });
  }

  /** Gives whether the relay knew the entry. */
  private async lookUp(entry: OutboxEntry): Promise<boolean> {
    try {
      const { state } = await this.client.outcome(entry.id);
      await this.end(entry, { fate: { state } });
    } catch (error) {
      if (leavesOutcomeOpen(error)) throw error;
      if (isRefused(error, 'not_found')) {
        if (entry.terms) await this.options.store.change((all) => amend(all, entry.id, { tried: false }));
        return false;
      }
      await this.end(entry, refusalOf(entry, error));
    }
    return true;
  }

  private async send({ id }: OutboxEntry, { isLinkProven }: { isLinkProven: boolean }): Promise<void> {
    const { store } = this.options;
    // It may have been edited, discarded or taken by another courier since it was read.
    const entry = await store.change((entries) => {
      const now = entries.get(id);
      if (!now || now.tried || holdOf(now, store.settings, Date.now())) return undefined;
      return amend(entries, id, { tried: true, fate: { state: 'sending' } });
    });
    if (!entry?.reply) return;
    try {
      const { state } = await this.client.send(entry.reply);
      await this.end(entry, { fate: { state } });
    } catch (error) {
      // A proxy that lets all else through will refuse this one for ever.
      const status = isLinkProven && error instanceof Unreachable ? error.rejectedWith : undefined;
      if (status)
        await this.end(entry, refusedAt(entry, `A proxy in front of the relay refused it (HTTP ${status}).`));
      else if (leavesOutcomeOpen(error)) throw error;
      else await this.end(entry, refusalOf(entry, error));
    }
  }

  /** Leaves an entry in the outbox, and says why. No reason means that the link is down. */
  private async leave({ id }: OutboxEntry, reason: string | undefined): Promise<void> {
    const { store } = this.options;
    await store.change((entries) => {
      const entry = amend(entries, id, { terms: { waited: true } });
      if (!entry?.terms) return;
      const hold = holdOf(entry, store.settings, Date.now());
      amend(entries, id, { fate: hold ? { state: 'held', reason: hold } : { state: 'queued', reason } });
    });
  }

  private end({ id }: OutboxEntry, ending: Ending): Promise<void> {
    return this.options.store.change((entries) => settle(entries, id, ending));
  }
}

function undefinedIfNotFound(error: unknown): undefined {
  if (!isRefused(error, 'not_found')) throw error;
  return undefined;
}

/** Does the work while no other tab or worker does, where that can be had. A page on plain http has no locks. */
async function alone<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  let started: Promise<Result> | undefined;
  const start = (): Promise<Result> => {
    started ??= work();
    return started;
  };
  const signal = AbortSignal.timeout(LOCK_WAIT_MS);
  await globalThis.navigator?.locks?.request(name, { signal }, start).catch(() => {});
  return start();
}
