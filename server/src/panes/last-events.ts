import type { LogStore } from '../logs/log-store.ts';
import type { Rules } from '../rules/rules.ts';
import { type Progress, progressOf } from '../signals/json-events.ts';
import { parseLines } from '../terminal/capture.ts';
import { withoutColour } from '../terminal/lines.ts';
import type { Transcript } from '../terminal/transcript.ts';

/** A message may come as one event for every few words. */
const LINES_READ = 100;

interface Services {
  readonly logStore: LogStore;
  readonly rules: Rules;
}

/** Reads the JSON events at the end of a pane's log, so that their words need no storing of their own. */
export class LastEvents {
  readonly #uid: string;
  readonly #services: Services;
  #read: { lines: string; progress: Progress | undefined } | undefined;

  constructor(uid: string, services: Services) {
    this.#uid = uid;
    this.#services = services;
  }

  /** `lastLines` are those of the pane's view, which are cut short. */
  of(lastLines: readonly string[], transcript: Transcript | undefined): Progress | undefined {
    if (!withoutColour(lastLines.at(-1) ?? '').startsWith('{')) return undefined;
    const lines = lastLines.join('\n');
    if (this.#read?.lines !== lines) {
      const { logStore, rules } = this.#services;
      const whole = transcript
        ? [...transcript.journal.recent, ...transcript.liveLines()]
        : parseLines(logStore.tail(this.#uid, LINES_READ));
      const texts = whole.slice(-LINES_READ).map(({ text }) => text);
      this.#read = { lines, progress: progressOf(texts, rules.adapters) };
    }
    return this.#read.progress;
  }
}
