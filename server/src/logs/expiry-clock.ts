const JUMP_MS = 60 * 60 * 1000;
/** A clock that was set wrongly is mostly set right again within this. */
const DOUBTED_MS = 24 * 60 * 60 * 1000;

/** The time by which logs expire. After a jump forward it keeps the old time for a day, or all logs could go at once. */
export class ExpiryClock {
  readonly #warn: (message: string) => void;
  /** The wall clock less the steady one, when it was last believed. */
  #offset = Date.now() - performance.now();
  #doubtedSince: number | undefined;

  constructor(warn: (message: string) => void) {
    this.#warn = warn;
  }

  now(): number {
    const steady = performance.now();
    const offset = Date.now() - steady;
    const hasJumped = offset - this.#offset > JUMP_MS;
    if (hasJumped && this.#doubtedSince === undefined) {
      this.#doubtedSince = steady;
      const hours = Math.round((offset - this.#offset) / JUMP_MS);
      this.#warn(
        `The clock jumped ${hours} h ahead, or the machine slept. Logs expire by the old time for a day.`,
      );
    }
    if (!hasJumped || steady - (this.#doubtedSince ?? steady) > DOUBTED_MS) {
      this.#offset = offset;
      this.#doubtedSince = undefined;
    }
    return steady + this.#offset;
  }
}
