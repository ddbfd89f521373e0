import { setTimeout as sleep } from 'node:timers/promises';
import type { Observation, Reading } from '../detect/reading.ts';
import type { Rules } from '../rules/rules.ts';
import type { Signals } from '../signals/signals.ts';
import type { Feed, Glance, Sight } from '../sources/source.ts';
import { redactText } from '../terminal/redact.ts';
import type { Screen } from '../terminal/screen.ts';
import { steadyText } from '../terminal/steady.ts';
import type { Transcript } from '../terminal/transcript.ts';
import type { AskingTracker } from './asking.ts';

/** Output that tmux has read reaches the spool a moment later. */
const CATCH_UP_MS = 20;
const CATCH_UP_TRIES = 3;
/** A model that differs from the source for this long, with no output to explain it, is wrong. */
const DRIFT_MS = 300;
/** The same for a pane that is never quiet. Only a spinner's frame can then be drawn twice. */
const BUSY_DRIFT_MS = 2000;
/** A program that polls its terminal in line mode is mostly about to leave that mode, which nothing announces. */
const LINE_MODE_TRUSTED_MS = 1000;

export interface Observed {
  readonly reading: Reading;
  /** Set when the source itself was asked. Only then can a question open or close. */
  readonly sight?: Sight;
  /** The model shows what the source does, spinners and timers aside. */
  readonly inStep?: boolean;
}

/**
 * Reads a pane. The terminal model costs next to nothing, so it is read first; the source is asked when
 * that reading has changed, and before anything is typed.
 */
export class Observer {
  /** Counts the pieces of output. */
  version = 0;

  readonly #feed: Feed;
  readonly #rules: Rules;
  readonly #transcript: Transcript;
  readonly #asking: AskingTracker;
  readonly #signals: Signals;
  readonly #report: (observed: Observed) => void;
  /** The gist of the model's reading when the source was last asked. */
  #confirmed: string | undefined;
  #drift: { since: number; version: number; scrolled: number } | undefined;
  #asked = { at: 0, version: 0 };
  #inspections: Promise<unknown> = Promise.resolve();

  constructor(
    feed: Feed,
    rules: Rules,
    transcript: Transcript,
    asking: AskingTracker,
    signals: Signals,
    report: (observed: Observed) => void,
  ) {
    this.#feed = feed;
    this.#rules = rules;
    this.#transcript = transcript;
    this.#asking = asking;
    this.#signals = signals;
    this.#report = report;
  }

  get drifting(): boolean {
    return this.#drift !== undefined;
  }

  /** The model may be wrong from here on, as after a resize. */
  doubt(): void {
    this.#confirmed = undefined;
  }

  /** Reports the model's reading if it is as before. Gives false if it is not, and the source must be asked. */
  look(glance: Glance): boolean {
    if (this.#drift || this.#asking.isOver || this.#doubtsModes(glance)) return false;
    const reading = this.#readModel(glance);
    if (this.#gistInModel(reading, glance) !== this.#confirmed) return false;
    this.#report({ reading });
    return true;
  }

  /** Asks the source, and reports. Gives undefined if the pane's program has ended. */
  inspect(): Promise<Required<Observed> | undefined> {
    const inspection = this.#inspections.then(() => this.#inspectOnce());
    this.#inspections = inspection.catch(() => {});
    return inspection;
  }

  #doubtsModes({ tty }: Glance): boolean {
    const isRemembered =
      performance.now() - this.#asked.at > LINE_MODE_TRUSTED_MS && this.version !== this.#asked.version;
    return tty.canonical === true && tty.input === 'poll' && isRemembered;
  }

  async #inspectOnce(): Promise<Required<Observed> | undefined> {
    for (let tries = 1; ; tries++) {
      const { version } = this;
      this.#asked = { at: performance.now(), version };
      const sight = await this.#feed.inspect();
      if (!sight) return undefined;
      if (!this.#feed.drain()) return this.#reportBacklog(sight);

      const { terminal } = sight;
      const screen = terminal ? this.#transcript.redactScreen(terminal.screen) : this.#transcript.screen();
      const modelReading = this.#readModel(sight);
      const reading = this.#read(screen, sight);
      const mayCatchUp = sight.streamed && !this.#drift && tries < CATCH_UP_TRIES;
      if (mayCatchUp && gist(reading) !== gist(modelReading)) {
        await sleep(CATCH_UP_MS);
        continue;
      }
      this.#confirmed = this.#gistInModel(modelReading, sight);
      const observed = { reading, sight, inStep: this.#keepInStep(sight, screen, version) };
      this.#report(observed);
      return observed;
    }
  }

  /** Until the output is read to its end, nobody knows which asking a question on the screen is. */
  #reportBacklog(sight: Sight): Required<Observed> {
    const { agent, summary } = this.#read(this.#transcript.screen(), sight);
    const observed = { reading: { agent, summary, status: 'running' }, sight, inStep: false } as const;
    this.#confirmed = undefined;
    this.#report(observed);
    return observed;
  }

  /** Notes when the model differs from the source, and corrects it once no output can be on its way. */
  #keepInStep(sight: Sight, screen: Screen, versionBefore: number): boolean {
    const transcript = this.#transcript;
    if (!sight.terminal || steadyText(screen) === steadyText(transcript.screen())) {
      this.#drift = undefined;
      return true;
    }
    // A polled pane's model is the last snapshot, and the next one mends it.
    if (!sight.streamed) return false;

    const now = performance.now();
    const { version } = this;
    const { scrolled } = transcript;
    if (this.#drift?.scrolled !== scrolled) this.#drift = { since: now, version, scrolled };
    const patience = this.#drift.version === version ? DRIFT_MS : BUSY_DRIFT_MS;
    if (version !== versionBefore || now - this.#drift.since < patience) return false;

    transcript.correct(sight.terminal.state);
    this.#drift = undefined;
    this.#confirmed = undefined;
    return true;
  }

  /** Signals come in the same stream as the model's screen, so that is what they are weighed against. */
  #readModel(glance: Glance): Reading {
    if (glance.told) return glance.told;
    const observation = this.#observe(this.#transcript.screen(), glance);
    const reading = this.#rules.read(observation);
    this.#signals.see(reading, observation, glance.job);
    return this.#signals.rank(reading, observation);
  }

  #read(screen: Screen, glance: Glance): Reading {
    if (glance.told) return glance.told;
    const observation = this.#observe(screen, glance);
    return this.#signals.rank(this.#rules.read(observation), observation);
  }

  #observe(screen: Screen, { tty, script }: Glance): Observation {
    const { title, command } = this.#feed.facts;
    return { screen, title: redactText(title), command, script, tty };
  }

  #gistInModel(reading: Reading, { job }: Glance): string {
    return `${job} ${reading.question ? this.#transcript.scrolled : ''} ${gist(reading)}`;
  }
}

/** What must not change on the model's word alone. */
function gist({ agent, status, detail, question }: Reading): string {
  return [agent, status, detail === 'possibly_waiting', question?.rows.top, question?.fingerprint].join(' ');
}
