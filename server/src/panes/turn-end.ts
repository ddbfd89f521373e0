import type { Reading } from '../detect/reading.ts';
import { digest } from '../terminal/steady.ts';
import type { Activity } from './activity.ts';

/**
 * An agent may look idle for a frame between two steps of a turn, and between showing a message and starting on
 * it. Some look idle all the while that they stream an answer.
 */
export class TurnEnd {
  /** The pane's output has paused. */
  isStill = false;

  #idle: { since: number; summary: string } | undefined;

  /** An agent whose screen never rests counts as idle once it has read so, with the same last words, for `patienceMs`. */
  withoutFlicker(reading: Reading, before: Activity | undefined, patienceMs: number): Reading {
    const { agent, status, summary, draft, lastMessage } = reading;
    const hasNewMessage =
      before?.agent === agent && lastMessage !== undefined && digest(lastMessage) !== before.message;
    const seemsToStop = agent !== null && status === 'idle' && (before?.inTurn === true || hasNewMessage);
    const now = performance.now();
    if (!seemsToStop || draft) this.#idle = undefined;
    else if (this.#idle?.summary !== summary) this.#idle = { since: now, summary };
    const hasStopped = this.isStill || now - (this.#idle?.since ?? now) >= patienceMs;
    return seemsToStop && !hasStopped ? { ...reading, status: 'running' } : reading;
  }
}
