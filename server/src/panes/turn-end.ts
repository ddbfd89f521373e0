import type { Reading } from '../detect/reading.ts';
import type { Activity } from './activity.ts';

/** Between two steps of a turn an agent may look idle for a frame, and it does while it streams past a draft. */
export class TurnEnd {
  /** The pane's output has paused. */
  isStill = false;

  #idleSince: number | undefined;

  /** An agent whose screen never rests counts as idle once it has read so for `patienceMs`. */
  withoutFlicker(reading: Reading, before: Activity | undefined, patienceMs: number): Reading {
    const seemsToStop = reading.agent !== null && reading.status === 'idle' && before?.inTurn === true;
    const now = performance.now();
    this.#idleSince = seemsToStop && !reading.draft ? (this.#idleSince ?? now) : undefined;
    const hasStopped = this.isStill || now - (this.#idleSince ?? now) >= patienceMs;
    return seemsToStop && !hasStopped ? { ...reading, status: 'running' } : reading;
  }
}
