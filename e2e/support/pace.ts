/** Telegram and Slack take about one message a second in a chat, and let a short burst pass. */
const BURST = 5;

/** The rate limit of a chat service's stand-in. */
export class Pace {
  /** While above 0, every call is told to wait so long. */
  floodSeconds = 0;
  readonly #violations: string[];
  readonly #sentAt: number[] = [];
  #toldUntil = 0;

  constructor(violations: string[]) {
    this.#violations = violations;
  }

  /** Gives the seconds for a 429, or 0 if the call may pass. */
  spend(perMinute: number): number {
    const now = Date.now();
    if (now < this.#toldUntil) this.#violations.push('a call came before the pause of a 429 was over');
    const freeAt = Math.max(
      (this.#sentAt.at(-BURST) ?? 0) + BURST * 1000,
      (this.#sentAt.at(-perMinute) ?? 0) + 60_000,
    );
    const seconds = Math.max(this.floodSeconds, Math.ceil((freeAt - now) / 1000));
    if (seconds > 0) this.#toldUntil = now + seconds * 1000;
    else this.#sentAt.push(now);
    return seconds;
  }
}
