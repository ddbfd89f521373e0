import { RelayError } from '../relay-error.ts';

const WINDOW_MS = 60_000;

export class RateLimitError extends RelayError {
  constructor(
    message: string,
    readonly retryAfterSeconds: number,
  ) {
    super('rate_limited', `${message} Try again in ${retryAfterSeconds} s.`);
  }
}

/** Allows so many of something a minute. It follows a clock that cannot jump. */
export class RateLimit {
  readonly #perMinute: number;
  readonly #refusal: string;
  #windowEnd = 0;
  #count = 0;

  constructor(perMinute: number, refusal: string) {
    this.#perMinute = perMinute;
    this.#refusal = refusal;
  }

  refuseIfSpent(): void {
    const leftMs = this.#windowEnd - performance.now();
    if (leftMs > 0 && this.#count >= this.#perMinute) {
      throw new RateLimitError(this.#refusal, Math.ceil(leftMs / 1000));
    }
  }

  spend(): void {
    this.refuseIfSpent();
    if (performance.now() >= this.#windowEnd) {
      this.#windowEnd = performance.now() + WINDOW_MS;
      this.#count = 0;
    }
    this.#count++;
  }

  reset(): void {
    this.#windowEnd = 0;
  }
}
