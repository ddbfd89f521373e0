import { join } from 'node:path';
import { assignments } from '../machines/far.ts';
import type { Machine } from '../machines/machine.ts';

/** A container's engine makes each command the leader of a process group. */
const RUN = `echo $$ >"$0/pid"; cd "$1" && shift && env BECKON_JOB="$0" "$@"; code=$?; rm -rf "$0"; exit $code`;

/** After a restart its process id may be another's, so the command line must name its folder. */
const STOP = `pid=$(cat "$0/pid") && grep -qF "$0" "/proc/$pid/cmdline" &&
  kill -s TERM -- "-$pid" && sleep 1 && kill -s KILL -- "-$pid"; rm -rf "$0"`;

/** Commands of this machine. Ending the first would leave what it began running there, so the second does that. */
export interface FarJob {
  readonly start: readonly string[];
  readonly stop: readonly string[];
}

export async function prepareFarJob(
  machine: Machine,
  job: { id: string; argv: readonly string[]; cwd: string; env: NodeJS.ProcessEnv },
  files: Readonly<Record<string, string>>,
): Promise<FarJob> {
  const folder = join(machine.stateFolder, 'jobs', job.id);
  await machine.files.makeFolder(folder);
  for (const [name, content] of Object.entries(files)) await machine.files.write(join(folder, name), content);
  return {
    start: machine.reach(['sh', '-c', RUN, folder, job.cwd, ...assignments(job.env), ...job.argv]),
    stop: machine.reach(['sh', '-c', STOP, folder]),
  };
}
