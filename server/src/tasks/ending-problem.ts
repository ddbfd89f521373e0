import { constants } from 'node:os';
import type { Problem } from '@beckon/shared/protocol/tasks';
import type { TmuxPane } from '../launch/agent-panes.ts';
import type { Site } from '../launch/site.ts';
import type { LastWords } from './last-words.ts';
import type { TaskRecord } from './record.ts';
import { cutStart } from './wording.ts';

const MAX_OUTPUT = 4000;
/** Kills within a minute count as one, and an agent's end is seen a moment later. */
const KILL_EXPLAINS_MS = 2 * 60_000;
const { SIGKILL } = constants.signals;

/** Why a task has failed whose agent is gone. `ending` is its dead pane, if tmux still has that. */
export function endingProblem(
  task: TaskRecord,
  site: Site,
  ending: TmuxPane | undefined,
  lines: LastWords | undefined,
): Problem {
  const { workspace } = site.machine;
  if (!ending) {
    const place = workspace ? 'its workspace' : 'the machine';
    const message = `The agent's pane was closed, or ${place} restarted. Its files are as it left them.`;
    return { kind: 'agent', message };
  }
  const output = lines && (cutStart(lines.output, MAX_OUTPUT) || undefined);
  const how = howItEnded(ending, site);
  if (task.place?.state !== 'set_up') {
    const hint = workspace ? ' In a workspace it reaches only the allowed_domains.' : '';
    return {
      kind: 'setup',
      message: `The project's set-up command ${how}.${hint} Mend it, then retry.`,
      output,
    };
  }
  const nothing = task.phase === 'execute' ? 'without changing anything' : 'without a document';
  if (ending.exitCode === 0) return { kind: 'agent', message: `${task.agent} ended ${nothing}.`, output };
  const cause = ending.exitCode && lines?.summary ? `: ${lines.summary}` : '.';
  return { kind: 'agent', message: `${task.agent} ${how}${cause}`, output };
}

function howItEnded({ signal, exitCode }: TmuxPane, { outOfMemoryAt = 0 }: Site): string {
  const wasKilled = Number(signal) === SIGKILL || exitCode === 128 + SIGKILL;
  if (wasKilled && Date.now() - outOfMemoryAt < KILL_EXPLAINS_MS)
    return 'was killed as its workspace ran out of memory';
  return signal ? `was ended by signal ${signal}` : `exited with ${exitCode}`;
}
