import type { ConductorStatus } from '@beckon/shared/protocol/conductor';
import { failure, ok, type Verdict, warning } from './finding.ts';

export function checkConductor({ state, problem, warnings }: ConductorStatus): Verdict[] {
  const faults = warnings.map((message) => warning(message, "See the conductor's settings and its policy."));
  if (state === 'failed')
    return [failure(`It has failed: ${problem}`, 'Mend that, and run `beckon conductor start`.'), ...faults];
  if (problem)
    return [warning(`It is held up: ${problem}`, 'Look at its pane, in the Conductor view.'), ...faults];
  return faults.length > 0 ? faults : [ok(`It is ${state}.`)];
}
