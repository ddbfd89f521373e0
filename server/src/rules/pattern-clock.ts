import { createContext, Script } from 'node:vm';
import { PatternField, type UserPattern } from './override.ts';

/*
 * A regular expression can take years over one row, and JavaScript cannot stop one from within. So a reading
 * that may use the user's patterns runs under V8's watchdog, and each of them is timed. A linear-time engine
 * would need neither, but has no lookaround, which the built-in adapters use and people copy.
 */

/** What the user's patterns together may take of one reading. Sound ones take well under a tenth of it. */
export const BUDGET_MS = 10;
const HARD_LIMIT_MS = 50;
/** A busy machine can stall any pattern once, and a pattern is compiled during its first two runs. */
const STRIKES = 3;

const CALL = new Script('work()');

export type Timed<Result> = { readonly result: Result } | { readonly slow: UserPattern };

export class PatternClock {
  readonly #context = createContext({});
  readonly #spent = new Map<UserPattern, number>();
  #running: UserPattern | undefined;

  /** The field as one regular expression, which charges its time to the pattern that takes it. */
  compile(field: PatternField, setAside: ReadonlySet<UserPattern>): RegExp {
    const own = field.own.filter((pattern) => !setAside.has(pattern));
    // Run over the whole text, a part costs at least what it does in the joined expression.
    const parts = own.map((pattern) => ({ pattern, everywhere: new RegExp(pattern.source, 'gu') }));
    const joined = new RegExp(new PatternField(field.kept, own).toJSON().join('|'), 'u');
    joined.exec = (text) => {
      for (const { pattern, everywhere } of parts) this.#charge(pattern, () => text.match(everywhere));
      return RegExp.prototype.exec.call(joined, text);
    };
    return joined;
  }

  /** Gives the result of `work`, which must be pure, or the pattern that makes it slow. */
  time<Result>(work: () => Result): Timed<Result> | undefined {
    const strikes = new Map<UserPattern | undefined, number>();
    for (;;) {
      const done = this.#attempt(work, HARD_LIMIT_MS * 2 ** (strikes.get(undefined) ?? 0));
      const culprit = this.#running ?? this.#costliest();
      if (done && !culprit) return done;
      const count = (strikes.get(culprit) ?? 0) + 1;
      // With no pattern to blame, the machine itself is too busy.
      if (count >= STRIKES) return culprit && { slow: culprit };
      strikes.set(culprit, count);
    }
  }

  #attempt<Result>(work: () => Result, timeout: number): { result: Result } | undefined {
    this.#spent.clear();
    this.#running = undefined;
    this.#context.work = work;
    try {
      return { result: CALL.runInContext(this.#context, { timeout }) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
      throw error;
    }
  }

  #charge(pattern: UserPattern, run: () => void): void {
    const start = performance.now();
    this.#running = pattern;
    run();
    this.#running = undefined;
    this.#spent.set(pattern, (this.#spent.get(pattern) ?? 0) + performance.now() - start);
  }

  #costliest(): UserPattern | undefined {
    const costs = [...this.#spent];
    if (costs.reduce((sum, [, ms]) => sum + ms, 0) <= BUDGET_MS) return undefined;
    return costs.sort(([, one], [, other]) => other - one)[0]?.[0];
  }
}
