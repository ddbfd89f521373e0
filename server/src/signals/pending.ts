import { listeningOf } from '../detect/programs/listening.ts';
import { waitingOn } from '../detect/question.ts';
import type { Observation, Reading } from '../detect/reading.ts';
import type { Evidence } from './claims.ts';
import { placeQuestion, type Request, type Wording, wordQuestion } from './sentinel-question.ts';

/*
 * A program may print its question before its PENDING or after. So the question opens once the screen has
 * held still for a moment, and any change from then on closes it, but for typing on the cursor's line.
 */

export const SETTLE_MS = 80;
/** Output that goes on for longer than this is not the question's own text. */
const MAX_PRINTING_MS = 1000;
const LEAVES_LINE = /\n|\x1b\[[\d;]*[ABEFHdf]|\x1b\[[23]J|\x1b[cM]/;

export interface Pending {
  readonly request: Request;
  /** Set once the question is open. */
  readonly wording?: Wording;
  /** Until then: when the screen was first looked at, and since when it has shown this picture. */
  readonly settling?: { readonly first: number; readonly picture: string; readonly since: number };
  /** A line has ended since the sentinel. It may have been the echo of an answer. */
  readonly followed?: boolean;
}

/** `isLate`: the output was written while no relay ran, so nobody knows how long after the sentinel. */
export function afterOutput(pending: Pending, text: string, isLate: boolean): Pending | undefined {
  if (!LEAVES_LINE.test(text)) return pending;
  return pending.wording || isLate ? undefined : { ...pending, followed: true };
}

export function afterLook(
  pending: Pending,
  observation: Observation,
  evidence: Evidence,
): Pending | undefined {
  const { reading, now } = evidence;
  if (isDrawn(reading)) return undefined;
  if (pending.wording) return placeQuestion(pending.wording, observation) && pending;

  const picture = evidence.picture();
  const { first, since, picture: before } = pending.settling ?? { first: now, since: now };
  if (picture !== before)
    return now - first > MAX_PRINTING_MS
      ? undefined
      : { ...pending, settling: { first, picture, since: now } };
  if (now - since < SETTLE_MS || mayBeAnswered(pending, observation)) return pending;
  return { request: pending.request, wording: wordQuestion(pending.request, observation, reading.question) };
}

export function withQuestion(reading: Reading, pending: Pending, observation: Observation): Reading {
  if (isDrawn(reading)) return reading;
  const { agent, summary } = reading;
  if (pending.wording) {
    const asking = placeQuestion(pending.wording, observation);
    const why = { rule: 'sentinel: PENDING', rows: asking?.question.rows };
    return asking ? { agent, ...waitingOn(asking), why } : reading;
  }
  // The screen's own version of the question would be replaced a moment later.
  const hasSettled = pending.settling !== undefined && Date.now() - pending.settling.since >= SETTLE_MS;
  if (!hasSettled || !mayBeAnswered(pending, observation)) return { agent, summary, status: 'running' };
  return reading.question ? reading : { agent, summary, status: 'running', detail: 'possibly_waiting' };
}

function mayBeAnswered({ followed }: Pending, observation: Observation): boolean {
  return followed === true && listeningOf(observation) === 'deaf';
}

/** A dialog or a composer takes other keys than a line does. */
function isDrawn({ composer, question }: Reading): boolean {
  return composer !== undefined || (question !== undefined && question.entry.kind !== 'line');
}
