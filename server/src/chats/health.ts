import type { ChatFaultStatus } from '@beckon/shared/protocol/chats';
import type { ChatFault } from './end.ts';

/** Two pollers take turns, so one poll that works does not show that the other has gone. */
const RIVAL_SHOWN_MS = 2 * 60_000;
/** Longer than any pause between two tries. Then nothing is left to send, and a passing fault is old news. */
const PASSING_SHOWN_MS = 10 * 60_000;
const PASSING = ['outage', 'rate_limit', 'message'];

type Side = 'listening' | 'sending' | 'rival';

/** What is wrong with one service just now. Each fault is logged once, as it begins. */
export class Health {
  readonly #faults = new Map<Side, ChatFaultStatus>();
  readonly #changed: () => void;
  readonly #warn: (message: string) => void;
  readonly #expiries = new Map<Side, NodeJS.Timeout>();

  constructor(changed: () => void, warn: (message: string) => void) {
    this.#changed = changed;
    this.#warn = warn;
  }

  /** One of each kind. */
  get faults(): ChatFaultStatus[] {
    return [...new Map([...this.#faults.values()].map((fault) => [fault.kind, fault])).values()];
  }

  fail(where: Side, { kind, message, fix, waitMs }: ChatFault): void {
    const side = kind === 'conflict' ? 'rival' : where;
    clearTimeout(this.#expiries.get(side));
    if (side === 'rival') this.#expire(side, RIVAL_SHOWN_MS);
    if (side === 'sending' && PASSING.includes(kind)) this.#expire(side, waitMs + PASSING_SHOWN_MS);
    const known = this.faults.find((fault) => fault.kind === kind);
    const isNews = this.#faults.get(side)?.message !== message;
    this.#faults.set(side, { kind, message, fix, since: known?.since ?? new Date().toISOString() });
    if (!known) this.#warn(`${message} ${fix}`);
    if (isNews) this.#changed();
  }

  /** Gives whether that side had a fault. */
  pass(side: Side): boolean {
    const wasFailing = this.#faults.delete(side);
    if (wasFailing) this.#changed();
    return wasFailing;
  }

  /** A send that failed in the same outage as the listening is not a fault of its own. */
  reconnected(): boolean {
    const kind = this.#faults.get('listening')?.kind;
    if (kind && this.#faults.get('sending')?.kind === kind) this.pass('sending');
    return this.pass('listening');
  }

  #expire(side: Side, afterMs: number): void {
    this.#expiries.set(side, setTimeout(() => this.pass(side), afterMs).unref());
  }
}
