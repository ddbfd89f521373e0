import type { AgentReport } from '../core.ts';
import type { Reading } from '../detect/reading.ts';

/** A screen follows a report within this. Claude Code holds a dialog back for up to 1.3 s after typing. */
export const SCREEN_LAG_MS = 1500;
/** A turn that was announced, and that the screen does not show by then, is not happening. */
export const UNSEEN_TURN_MS = 3000;
/** Nothing is reported on Escape, so a turn ends once the screen has shown none for this long. */
export const IDLE_TURN_MS = 1000;

/** What a program has said of its state. */
export interface Claim {
  readonly state: NonNullable<AgentReport['state']>;
  readonly at: number;
  /** It holds only while the pane shows this agent. */
  readonly agent?: string;
  readonly summary?: string;
  readonly detail?: 'thinking' | 'tool';
  /** The screen, once it had had the time to follow. */
  readonly picture?: string;
}

/** The screen's side of the matter. */
export interface Evidence {
  readonly reading: Reading;
  /** Names what it shows, spinners and timers aside. */
  picture(): string;
  /** Since when it has read as idle. */
  readonly idleSince: number | undefined;
  readonly now: number;
}

/** The claim as it stands after a look at the screen, which can close any. */
export function weigh(claim: Claim, evidence: Evidence): Claim | undefined {
  const { reading, idleSince, now } = evidence;
  const age = now - claim.at;
  switch (claim.state) {
    case 'prompted':
      if (showsWork(reading) || reading.question) return { ...claim, state: 'working' };
      if (age < UNSEEN_TURN_MS) return claim;
      return idleSince === undefined ? { ...claim, state: 'working' } : undefined;
    case 'working':
      return now - (idleSince ?? now) < IDLE_TURN_MS ? claim : undefined;
    case 'waiting':
      if (reading.question) return undefined;
      if (age < SCREEN_LAG_MS) return claim;
      if (reading.status !== 'running') return undefined;
      // The cursor may move about in a dialog of an unknown shape.
      return reading.agent && !reading.composer ? claim : whileUnchanged(claim, evidence);
    case 'done':
    case 'failed':
      if (age < SCREEN_LAG_MS) return claim;
      return showsWork(reading) || reading.question ? undefined : whileUnchanged(claim, evidence);
  }
}

/** The reading, with the claim put above it. A claim never makes a question, and never hides one. */
export function overrule(reading: Reading, claim: Claim, now: number): Reading {
  if (reading.question) return reading;
  const { summary = reading.summary } = claim;
  const why = { rule: `the program's own word: ${claim.state}` };
  switch (claim.state) {
    case 'prompted':
      return { ...reading, status: 'running', detail: claim.detail, summary, usageLimit: undefined, why };
    case 'working':
      if (reading.status === 'idle') return { ...reading, status: 'running', summary, why };
      if (reading.status === 'error' || reading.detail) return reading;
      return { ...reading, detail: claim.detail, summary };
    case 'waiting':
      if (now - claim.at < SCREEN_LAG_MS || reading.status !== 'running') return reading;
      return { ...reading, detail: 'possibly_waiting', summary, why };
    case 'done':
      if (showsWork(reading) || reading.status !== 'running') return reading;
      return { ...reading, status: 'idle', detail: undefined, summary, why };
    case 'failed':
      if (showsWork(reading) || reading.status === 'error') return reading;
      return { ...reading, status: 'error', detail: undefined, summary, why };
  }
}

/** Without a composer in sight, `running` is only what is left when nothing else is known. */
function showsWork({ status, composer }: Reading): boolean {
  return status === 'running' && composer !== undefined;
}

function whileUnchanged(claim: Claim, evidence: Evidence): Claim | undefined {
  const picture = evidence.picture();
  return (claim.picture ?? picture) === picture ? { ...claim, picture } : undefined;
}
