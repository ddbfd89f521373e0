import type { Pane } from '../../src/protocol/pane.ts';
import { labelOf, type PaneState, stateOf } from '../pane-words.ts';

export interface Inbox {
  readonly questions: Pane[];
  readonly possibly: Pane[];
  /** Possibly waiting, on a screen that the person said is not a question. */
  readonly waved: Pane[];
  readonly yourTurn: Pane[];
  readonly errors: Pane[];
  readonly detached: Pane[];
  readonly working: Pane[];
}

/** Sorts panes into the inbox's sections. Muting a pane never hides its question or its error. */
export function inboxOf(all: Iterable<Pane>, wavedScreenOf: (uid: string) => string | undefined): Inbox {
  const panes = [...all].sort((a, b) => a.since.localeCompare(b.since) || a.uid.localeCompare(b.uid));
  const inState = (...states: PaneState[]) => panes.filter((pane) => states.includes(stateOf(pane)));
  const isWaved = (pane: Pane) => wavedScreenOf(pane.uid) === pane.screen_id;
  const audible = (pane: Pane) => !pane.muted;
  return {
    questions: inState('waiting'),
    possibly: inState('maybe').filter((pane) => !isWaved(pane)),
    waved: inState('maybe').filter(isWaved),
    yourTurn: inState('done').filter(audible),
    errors: panes.filter((pane) => stateOf(pane) === 'error' || isMissed(pane) || isHeldUp(pane)),
    detached: inState('away').filter(audible),
    // By name, so that a row stays put as its agent goes from one step to the next.
    working: inState('running')
      .filter(audible)
      .sort((a, b) => labelOf(a).localeCompare(labelOf(b)) || a.uid.localeCompare(b.uid)),
  };
}

/** A message for after a usage limit keeps its pane in sight, seen or not, until the agent has gone on. */
function isHeldUp(pane: Pane): boolean {
  const isAtRest = stateOf(pane) === 'idle' || stateOf(pane) === 'closed';
  const state = pane.continuation?.state;
  if (!state || !isAtRest) return false;
  return pane.usage_limit !== undefined || (state !== 'confirmed' && state !== 'dropped');
}

/** A machine that sleeps is one warning, and its agents. Its every shell would bury the rest. */
function isMissed(pane: Pane): boolean {
  return stateOf(pane) === 'detached' && (!pane.remote || pane.agent !== null);
}
