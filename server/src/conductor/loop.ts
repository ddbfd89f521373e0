const AFTER_FAULT_MS = 5000;

/** Runs one step at a time. A step reads the whole state and asks for its own next call, so wishes can merge. */
export class Loop {
  readonly #step: () => Promise<void>;
  readonly #warn: (message: string) => void;
  #running: Promise<void> | undefined;
  #isDue = false;
  #isStopped = false;
  #alarm: { readonly at: number; readonly timer: NodeJS.Timeout } | undefined;

  constructor(step: () => Promise<void>, warn: (message: string) => void) {
    this.#step = step;
    this.#warn = warn;
  }

  wake(afterMs = 0): void {
    if (this.#isStopped) return;
    if (afterMs > 0) {
      this.#setAlarm(afterMs);
      return;
    }
    this.#isDue = true;
    this.#running ??= Promise.resolve().then(() => this.#run());
  }

  /** Resolves once there is nothing more to do at once. */
  async settled(): Promise<void> {
    this.wake();
    await this.#running;
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#alarm?.timer);
    await this.#running;
  }

  #setAlarm(afterMs: number): void {
    const at = performance.now() + afterMs;
    if (this.#alarm && this.#alarm.at <= at) return;
    clearTimeout(this.#alarm?.timer);
    const ring = (): void => {
      this.#alarm = undefined;
      this.wake();
    };
    this.#alarm = { at, timer: setTimeout(ring, afterMs).unref() };
  }

  async #run(): Promise<void> {
    while (this.#isDue && !this.#isStopped) {
      this.#isDue = false;
      await this.#step().catch((error: Error) => {
        if (!this.#isStopped) this.#warn(`the conductor: ${error.message}`);
        this.#isDue = false;
        this.wake(AFTER_FAULT_MS);
      });
    }
    this.#running = undefined;
  }
}
