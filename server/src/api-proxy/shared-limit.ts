import type { LimitNews } from './limit-headers.ts';
import { Refusal } from './refusal.ts';

/** Limits by the minute are waited out. A longer one is left to the provider, whose refusal says when it ends. */
const LONGEST_PAUSE_MS = 90_000;
/** Well short of the five minutes of silence after which agents give up. */
const LONGEST_WAIT_MS = 120_000;
/** How long a fresh allowance must last, unless an answer says otherwise. */
const UNTOLD_WINDOW_MS = 5000;

interface Waiter {
  readonly since: number;
  admit(ticket: number): void;
  refuse(reason: unknown): void;
}

/**
 * One rate limit for all who call with the same login. It has no figures but the provider's: it counts down the requests
 * that the newest answer left, and holds calls, in the order of their coming, until the time that the provider named.
 */
export class SharedLimit {
  readonly #waiting = new Set<Waiter>();
  #size = Number.POSITIVE_INFINITY;
  #left = Number.POSITIVE_INFINITY;
  #resetsAt = 0;
  #pausedUntil = 0;
  #lastTicket = 0;
  #newestAnswered = 0;
  #timer: NodeJS.Timeout | undefined;

  /** Resolves when the call may go, to the ticket with which its answer is reported. */
  admit(signal: AbortSignal): Promise<number> {
    return new Promise((admit, refuse) => {
      signal.throwIfAborted();
      const waiter = { since: performance.now(), admit, refuse };
      this.#waiting.add(waiter);
      signal.addEventListener('abort', () => {
        if (!this.#waiting.delete(waiter)) return;
        refuse(signal.reason);
        this.#release();
      });
      this.#release();
    });
  }

  follow(ticket: number, { requests, pauseMs }: LimitNews): void {
    const now = performance.now();
    if (pauseMs <= LONGEST_PAUSE_MS) this.#pausedUntil = Math.max(this.#pausedUntil, now + pauseMs);
    // Answers overtake each other, and none knows of the calls that were sent after its own.
    if (requests && ticket > this.#newestAnswered) {
      const isWaitedOut = requests.resetsInMs <= LONGEST_PAUSE_MS;
      this.#newestAnswered = ticket;
      this.#size = requests.size ?? Number.POSITIVE_INFINITY;
      this.#left = isWaitedOut ? requests.left - (this.#lastTicket - ticket) : Number.POSITIVE_INFINITY;
      this.#resetsAt = now + requests.resetsInMs;
    }
    this.#release();
  }

  #release(): void {
    clearTimeout(this.#timer);
    for (const waiter of this.#waiting) {
      const now = performance.now();
      const opensAt = Math.max(this.#pausedUntil, this.#left > 0 ? 0 : this.#resetsAt);
      if (opensAt > now && opensAt - waiter.since <= LONGEST_WAIT_MS) {
        this.#timer = setTimeout(() => this.#release(), Math.ceil(opensAt - now));
        return;
      }
      this.#waiting.delete(waiter);
      if (opensAt <= now) waiter.admit(this.#take(now));
      else waiter.refuse(tooLong(opensAt - now));
    }
  }

  #take(now: number): number {
    if (now >= this.#resetsAt) {
      this.#left = this.#size;
      this.#resetsAt = now + UNTOLD_WINDOW_MS;
    }
    this.#left--;
    return ++this.#lastTicket;
  }
}

function tooLong(opensInMs: number): Refusal {
  const cause = "The provider's rate limit is used up, and too many calls wait for it.";
  return new Refusal('rate_limited', cause, Math.ceil(opensInMs / 1000));
}
