import type { PaneDetail, PaneStatus } from '@beckon/shared/protocol/pane';
import type { Reading } from '../detect/reading.ts';
import { digest } from '../terminal/steady.ts';
import { newId } from './ids.ts';
import { afterTurnBegan, type Starter } from './turn-starters.ts';

/** What a pane's readings come to over time: its turns, and what the user has yet to see. */
export interface Activity {
  readonly agent: string | null;
  readonly status: Reading['status'];
  readonly since: number;
  readonly turnId: string;
  readonly inTurn: boolean;
  /** A known agent that has yet to show its composer or any work. Loading is no turn, and its end no news. */
  readonly isLoading?: boolean;
  /** A digest of the user's newest message, or of the name of a run. */
  readonly message?: string;
  /** The messages from Beckon that led to this turn, or were typed into it. */
  readonly starters?: readonly Starter[];
  readonly hasFinished?: boolean;
  /** A finished turn or an error. */
  readonly unseen: boolean;
}

export function advance(before: Activity | undefined, reading: Reading, now: number): Activity {
  const { agent, status, hasFinished } = reading;
  const cause = reading.lastMessage ?? reading.run;
  const message = cause === undefined ? before?.message : digest(cause);
  const looksBlank = reading.interruptKeys !== undefined && !reading.composer && !reading.detail;
  const isLoading = looksBlank && (before?.agent !== agent || before.isLoading === true);
  const works = agent !== null && status === 'running' && !isLoading;
  if (before?.agent !== agent) {
    const since = before?.status === status ? before.since : now;
    const unseen = status === 'error' || hasFinished === true;
    return {
      agent,
      status,
      since,
      turnId: newId('t'),
      inTurn: works,
      isLoading,
      message,
      hasFinished,
      unseen,
    };
  }

  // A new message shows a turn that was over too soon to be seen running.
  const begins = (works && !before.inTurn) || (agent !== null && message !== before.message);
  const newMessage = message === before.message ? undefined : reading.lastMessage;
  const hasStopped = status === 'idle' || status === 'error';
  const ends = hasStopped && (begins || before.inTurn || (hasFinished === true && !before.hasFinished));
  const fails = status === 'error' && before.status !== 'error';
  return {
    agent,
    status,
    since: status !== before.status || ends ? now : before.since,
    turnId: begins ? newId('t') : before.turnId,
    inTurn: !hasStopped && (begins || before.inTurn),
    isLoading,
    message,
    hasFinished,
    starters: begins ? afterTurnBegan(before.starters, newMessage, now) : before.starters,
    unseen: hasStopped && (ends || fails || before.unseen),
  };
}

export function statusOf(
  { status, unseen }: Activity,
  reading: Reading,
): { status: PaneStatus; detail: PaneDetail | null } {
  if (status === 'error') return { status: unseen ? 'error' : 'idle', detail: null };
  return { status, detail: reading.detail ?? (unseen ? 'complete' : null) };
}
