import { basename } from 'node:path';
import type { PaneSession } from '../../core.ts';
import { type Disk, LOCAL_DISK } from '../disk.ts';
import type { AgentProcess } from '../transcript.ts';

/* From Linux's /proc. Elsewhere the agent is taken to share the user's home, and on this machine the relay's environment. */

/** An agent is at most a launcher or two below the job's leader. */
const MAX_PROCESSES = 16;
const MAX_OPEN_FILES = 500;
/** The unit of times in /proc, whatever the kernel's own. */
const TICK_MS = 10;
/** The clocks of processes and of files are coarse. Too early a start only leaves more in doubt. */
const CLOCK_SLACK_MS = 1000;

/** `pid` and `cwd` are of the machine that has `disk`. */
export async function agentProcess(
  { agent, pid, cwd }: Pick<PaneSession, 'agent' | 'pid' | 'cwd'>,
  disk = LOCAL_DISK,
): Promise<AgentProcess> {
  const family = pid ? await withDescendants(disk, pid) : [];
  // A wrapper may change the folder or the environment before it starts the agent.
  const names = await Promise.all(family.map((member) => programNames(disk, member)));
  const named = names.findIndex((words) => words.includes(agent ?? ''));
  const pids = family.slice(Math.max(0, named));
  const [own] = pids;
  const [usual, ownEnv, ticks, ownCwd] = await Promise.all([
    disk.surroundings(),
    own && environmentOf(disk, own),
    own && startTicksOf(disk, own),
    own && disk.targetsOf([`/proc/${own}/cwd`]).then(([target]) => target),
  ]);
  const env = ownEnv || usual.env;
  return {
    disk,
    pids,
    env,
    cwd: ownCwd || cwd,
    home: env.HOME ?? usual.home,
    startedAt: ticks ? usual.bootedAt + Number(ticks) * TICK_MS - CLOCK_SLACK_MS : 0,
  };
}

/** When a process started, counted from the boot. With its id, this names it for good. */
export async function startTicksOf(disk: Disk, pid: number): Promise<string | undefined> {
  return (await statOf(disk, pid))[19];
}

export async function openFilesOf(disk: Disk, pid: number): Promise<string[]> {
  const descriptors = (await disk.namesIn(`/proc/${pid}/fd`)).slice(0, MAX_OPEN_FILES);
  return disk.targetsOf(descriptors.map((number) => `/proc/${pid}/fd/${number}`));
}

async function withDescendants(disk: Disk, leader: number): Promise<number[]> {
  const pids = [leader];
  // The loop also visits what is added meanwhile.
  for (const pid of pids) {
    const children = (await disk.readProc(`/proc/${pid}/task/${pid}/children`)).split(' ').filter(Boolean);
    for (const child of children.slice(0, MAX_PROCESSES - pids.length).map(Number)) {
      // A server that has left the job may work for other panes too.
      if ((await statOf(disk, child))[2] === String(leader)) pids.push(child);
    }
  }
  return pids;
}

/** The program, and its script if it is Node. A shell script named after the agent is a wrapper. */
async function programNames(disk: Disk, pid: number): Promise<string[]> {
  const [program = '', ...rest] = (await disk.readProc(`/proc/${pid}/cmdline`))
    .split('\0')
    .map((word) => basename(word));
  return /^(?:node|bun)$/.test(program) ? rest : [program];
}

/** The fields after the name, which is in brackets and may hold anything. */
async function statOf(disk: Disk, pid: number): Promise<string[]> {
  const stat = await disk.readProc(`/proc/${pid}/stat`);
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

async function environmentOf(disk: Disk, pid: number): Promise<NodeJS.ProcessEnv | undefined> {
  const pairs = (await disk.readProc(`/proc/${pid}/environ`))
    .split('\0')
    .filter((pair) => pair.includes('='));
  return pairs.length > 0 ? Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2))) : undefined;
}
