import type { RulesStatus } from '@beckon/shared/protocol/rules';
import type { Adapter } from '../detect/agents/adapter.ts';
import { detect } from '../detect/detect.ts';
import type { Observation, Reading } from '../detect/reading.ts';
import { isSection, PatternField, type UserPattern } from './override.ts';
import { BUDGET_MS, PatternClock } from './pattern-clock.ts';
import { BUILT_IN_RULES, originsOf, type RulesFile, readRulesFile } from './rules-file.ts';
import { THRESHOLDS, type Thresholds } from './thresholds.ts';
import { writeThresholds } from './write-thresholds.ts';

export interface RulesEvents {
  /** Screens may read differently now, or the faults are others. */
  changed(): void;
  warn(message: string): void;
}

/** The rules in force: the built-in adapters, with the user's `adapters.yaml` laid over them. */
export class Rules {
  readonly #events: RulesEvents;
  readonly #clock = new PatternClock();
  readonly #setAside = new Set<UserPattern>();
  #file: RulesFile = BUILT_IN_RULES;
  #adapters: readonly Adapter[] = [];
  #hasUserPatterns = false;
  #fileFault: string | undefined;

  constructor(
    readonly path: string,
    events: RulesEvents,
  ) {
    this.#events = events;
    this.#load();
  }

  get adapters(): readonly Adapter[] {
    return this.#adapters;
  }

  get thresholds(): Thresholds {
    return this.#file.thresholds;
  }

  status(): RulesStatus {
    const slow = [...this.#setAside].map((pattern) => this.#describeSlow(pattern));
    const faults = this.#fileFault ? [this.#fileFault, ...slow] : slow;
    const agents = this.#adapters.map(({ name }) => name);
    const adapters = originsOf(this.#file);
    return { path: this.path, agents, adapters, thresholds: this.thresholds, ranges: THRESHOLDS, faults };
  }

  setThresholds(values: Readonly<Record<string, number>>): RulesStatus {
    writeThresholds(this.path, values);
    this.reload();
    return this.status();
  }

  reload(): void {
    this.#load();
    this.#events.changed();
  }

  read(observation: Observation): Reading {
    const reading = this.#hasUserPatterns
      ? this.#readTimed(observation)
      : detect(observation, this.#adapters);
    const { question } = reading;
    const settleMs = this.thresholds.settle_ms;
    return question && question.settleMs < settleMs
      ? { ...reading, question: { ...question, settleMs } }
      : reading;
  }

  #readTimed(observation: Observation): Reading {
    for (;;) {
      const timed = this.#clock.time(() => {
        // Detection works with a copy of this pattern, which the clock would not see.
        for (const { title } of this.#adapters) title.decoration.test(observation.title.trim());
        return detect(observation, this.#adapters);
      });
      if (timed && 'result' in timed) return timed.result;
      // Unlike a reading by other rules, a failure leaves the pane as it is, to be read again.
      if (!timed) throw new Error('its screen could not be read in time');
      this.#setAside.add(timed.slow);
      this.#compile();
      this.#events.warn(this.#describeSlow(timed.slow));
      setImmediate(this.#events.changed);
    }
  }

  #load(): void {
    try {
      this.#file = readRulesFile(this.path);
      this.#fileFault = undefined;
      this.#setAside.clear();
    } catch (error) {
      const kept = this.#file === BUILT_IN_RULES ? 'built-in' : 'last good';
      const cause = (error as Error).message.replace(/[^.?]$/, '$&.');
      this.#fileFault = `${cause} The ${kept} rules stay in force.`;
      this.#events.warn(this.#fileFault);
    }
    this.#compile();
  }

  #compile(): void {
    this.#hasUserPatterns = false;
    const compile = (value: unknown): unknown => {
      if (Array.isArray(value)) return value.map(compile);
      if (isSection(value))
        return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, compile(one)]));
      if (!(value instanceof PatternField)) return value;
      this.#hasUserPatterns ||= value.own.some((pattern) => !this.#setAside.has(pattern));
      return this.#clock.compile(value, this.#setAside);
    };
    this.#adapters = compile(this.#file.adapters) as Adapter[];
  }

  #describeSlow({ at, source }: UserPattern): string {
    const cause = `the pattern ${source} took over ${BUDGET_MS} ms on one screen`;
    return `${this.#file.where(at)}: ${cause}. It is set aside until the file is saved again.`;
  }
}
