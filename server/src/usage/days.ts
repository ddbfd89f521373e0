export const DAY_MS = 24 * 60 * 60 * 1000;
/** Every time zone is a whole number of these from UTC. */
const QUARTER_MS = 15 * 60 * 1000;

/** Names days, as 2026-12-25, in one time zone. */
export class Days {
  readonly #timeZone: string | undefined;
  #format: Intl.DateTimeFormat | undefined;
  #last = { quarter: -1, day: '' };

  constructor(timeZone: string | undefined) {
    this.#timeZone = timeZone;
  }

  get timeZone(): string {
    return this.#formatter().resolvedOptions().timeZone ?? 'UTC';
  }

  of(time: number): string {
    const quarter = Math.floor(time / QUARTER_MS);
    if (quarter !== this.#last.quarter) {
      const parts = new Map(
        this.#formatter()
          .formatToParts(time)
          .map(({ type, value }) => [type, value]),
      );
      this.#last = { quarter, day: `${parts.get('year')}-${parts.get('month')}-${parts.get('day')}` };
    }
    return this.#last.day;
  }

  /** So many days, ending with today. */
  last(count: number): string[] {
    const today = Date.parse(this.of(Date.now()));
    const dayAt = (index: number): Date => new Date(today - (count - 1 - index) * DAY_MS);
    return Array.from({ length: count }, (_, index) => dayAt(index).toISOString().slice(0, 10));
  }

  /** Made late, as the first one loads megabytes of locale data. */
  #formatter(): Intl.DateTimeFormat {
    const digits = { year: 'numeric', month: '2-digit', day: '2-digit' } as const;
    this.#format ??= new Intl.DateTimeFormat('en', { timeZone: this.#timeZone, ...digits });
    return this.#format;
  }
}
