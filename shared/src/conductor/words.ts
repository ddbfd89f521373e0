import type { ConductorEntry, ConductorStatus } from '../protocol/conductor.ts';

export const CONDUCTOR_STATES: Record<ConductorStatus['state'], string> = {
  stopped: 'Stopped',
  starting: 'Starting',
  idle: 'Watching',
  working: 'Working',
  asking: 'Its own pane has a question',
  failed: 'Failed',
};

/** One that runs and has a problem, such as an agent that is not logged in, is not watching. */
export function conductorStateWords({ state, problem }: ConductorStatus): string {
  return problem && (state === 'idle' || state === 'working') ? 'Held up' : CONDUCTOR_STATES[state];
}

/** Done is the usual case, and goes without saying. */
export const ENTRY_STATES: Record<ConductorEntry['state'], string> = {
  queued: 'Queued',
  done: '',
  unsure: 'Unsure',
  refused: 'Refused',
};
