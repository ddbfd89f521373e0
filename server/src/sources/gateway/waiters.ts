import type { Selected } from '@beckon/shared/protocol/gateway';
import { RelayError } from '../../relay-error.ts';
import type { Session } from './session.ts';

const MAX_WAITERS = 3;

export interface Wait {
  readonly promptId: string;
  readonly waitMs: number;
  readonly signal?: AbortSignal;
}

interface Waiter {
  readonly promptId: string;
  /** The asking that it waits on: the first that it met under this id. */
  occurrence?: string;
  finish(outcome?: Selected | RelayError): void;
}

/** The requests that are held until a session's question is answered. */
export class Waiters {
  readonly #waiters = new Set<Waiter>();

  get isEmpty(): boolean {
    return this.#waiters.size === 0;
  }

  /** Resolves to nothing when the time is up. */
  add({ promptId, waitMs, signal }: Wait): Promise<Selected | undefined> {
    const [oldest] = this.#waiters;
    if (this.#waiters.size >= MAX_WAITERS) oldest?.finish();
    return new Promise((resolve, reject) => {
      const giveUp = (): void => waiter.finish();
      const timer = setTimeout(giveUp, waitMs);
      const waiter: Waiter = {
        promptId,
        finish: (outcome) => {
          this.#waiters.delete(waiter);
          clearTimeout(timer);
          signal?.removeEventListener('abort', giveUp);
          if (outcome instanceof RelayError) reject(outcome);
          else resolve(outcome);
        },
      };
      this.#waiters.add(waiter);
      signal?.addEventListener('abort', giveUp);
      if (signal?.aborted) giveUp();
    });
  }

  /** Gives whether any of them got the answer. */
  serve({ prompt, answer }: Session): boolean {
    let hasServed = false;
    for (const waiter of this.#waiters) {
      const { promptId } = waiter;
      if (prompt?.id === promptId) waiter.occurrence ??= prompt.occurrence;
      if (!waiter.occurrence) continue;
      if (waiter.occurrence !== prompt?.occurrence) {
        waiter.finish(new RelayError('stale_prompt', 'The question was withdrawn or replaced.'));
      } else if (answer?.selection !== undefined) {
        waiter.finish({ promptId, selection: answer.selection });
        hasServed = true;
      }
    }
    return hasServed;
  }

  release(refusal?: RelayError): void {
    for (const waiter of this.#waiters) waiter.finish(refusal);
  }
}
