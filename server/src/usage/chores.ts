type Work = () => unknown;

/** Work that no request waits for. A fault is reported and harms nothing else, and a stop waits for what runs. */
export class Chores {
  readonly #warn: (message: string) => void;
  readonly #stopping = new AbortController();
  readonly #running = new Set<Promise<void>>();
  readonly #timers = new Map<string, { timer: NodeJS.Timeout; dueAt: number }>();
  #lastFault = '';

  constructor(warn: (message: string) => void) {
    this.#warn = warn;
  }

  get stopping(): AbortSignal {
    return this.#stopping.signal;
  }

  /** It begins at once. What is returned never rejects. */
  run(what: string, work: Work): Promise<void> {
    if (this.stopping.aborted) return Promise.resolve();
    const running = this.#attempt(what, work).finally(() => this.#running.delete(running));
    this.#running.add(running);
    return running;
  }

  /** Of two wishes for the same work, the earlier holds. */
  soon(what: string, afterMs: number, work: Work): void {
    const dueAt = performance.now() + afterMs;
    const planned = this.#timers.get(what);
    if (this.stopping.aborted || (planned && planned.dueAt <= dueAt)) return;
    clearTimeout(planned?.timer);
    const begin = (): void => {
      this.#timers.delete(what);
      void this.run(what, work);
    };
    this.#timers.set(what, { timer: setTimeout(begin, afterMs).unref(), dueAt });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    for (const { timer } of this.#timers.values()) clearTimeout(timer);
    await Promise.all(this.#running);
  }

  async #attempt(what: string, work: Work): Promise<void> {
    try {
      await work();
    } catch (error) {
      const fault = `usage, ${what}: ${(error as Error).message}`;
      // A full disk would repeat it at every call.
      if (!this.stopping.aborted && fault !== this.#lastFault) this.#warn(fault);
      this.#lastFault = fault;
    }
  }
}
