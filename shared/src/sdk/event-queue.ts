import { BeckonError } from './error.ts';
import type { Relay } from './relay.ts';

const MAX_QUEUED = 200;
const POST_TIMEOUT_MS = 5000;
const RETRY_MS = 1000;

interface Queued {
  readonly path: string;
  readonly body: object;
  /** Gives true once there is no point in sending it. */
  readonly isVoid?: () => boolean;
  settle(failure?: BeckonError): void;
}

/** Sends a session's events in order, and keeps those that find no relay until there is one. */
export class EventQueue {
  /** Whether a relay has ever taken one. */
  wasHeard = false;

  readonly #relay: Relay;
  #queued: Queued[] = [];
  #isSending = false;
  #retry: NodeJS.Timeout | undefined;
  #retriesUntil = Number.POSITIVE_INFINITY;

  constructor(relay: Relay) {
    this.#relay = relay;
  }

  get isEmpty(): boolean {
    return this.#queued.length === 0;
  }

  /** Resolves after the first try, to its failure if it failed. */
  post(path: string, body: object, isVoid?: () => boolean): Promise<BeckonError | undefined> {
    return new Promise((settle) => {
      this.#dropVoid();
      this.#queued.push({ path, body, isVoid, settle });
      if (this.#queued.length > MAX_QUEUED)
        this.#queued.shift()?.settle(new BeckonError('unreachable', 'Too many events wait for the relay.'));
      void this.flush();
    });
  }

  giveUpAfter(ms: number): void {
    this.#retriesUntil = performance.now() + ms;
  }

  async flush(): Promise<void> {
    if (this.#isSending) return;
    this.#isSending = true;
    clearTimeout(this.#retry);
    for (let next = this.#dropVoid(); next; next = this.#dropVoid()) {
      const failure = await this.#relay.call(next.path, { body: next.body, timeoutMs: POST_TIMEOUT_MS }).then(
        () => undefined,
        (error: BeckonError) => error,
      );
      if (failure?.code === 'unreachable') {
        for (const waiting of this.#queued) waiting.settle(failure);
        if (performance.now() < this.#retriesUntil)
          this.#retry = setTimeout(() => this.flush(), RETRY_MS).unref();
        break;
      }
      this.#queued = this.#queued.filter((queued) => queued !== next);
      this.wasHeard ||= !failure;
      next.settle(failure);
    }
    this.#isSending = false;
  }

  /** Gives the first that is left. */
  #dropVoid(): Queued | undefined {
    const voided = this.#queued.filter(({ isVoid }) => isVoid?.());
    for (const { settle } of voided) settle();
    this.#queued = this.#queued.filter((queued) => !voided.includes(queued));
    return this.#queued[0];
  }
}
