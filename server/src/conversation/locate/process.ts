import { readdir, readFile, readlink } from 'node:fs/promises';
import { homedir, uptime } from 'node:os';
import { basename } from 'node:path';
import type { PaneSession } from '../../core.ts';
import type { AgentProcess } from '../transcript.ts';

/* From Linux's /proc. Elsewhere the agent is taken to share the relay's home and environment. */

/** An agent is at most a launcher or two below the job's leader. */
const MAX_PROCESSES = 16;
const MAX_OPEN_FILES = 500;
/** The unit of times in /proc, whatever the kernel's own. */
const TICK_MS = 10;
/** The clocks of processes and of files are coarse. Too early a start only leaves more in doubt. */
const CLOCK_SLACK_MS = 1000;

export async function agentProcess({ agent, pid, cwd }: PaneSession): Promise<AgentProcess> {
  const family = pid ? await withDescendants(pid) : [];
  // A wrapper may change the folder or the environment before it starts the agent.
  const names = await Promise.all(family.map(programNames));
  const named = names.findIndex((words) => words.includes(agent ?? ''));
  const pids = family.slice(Math.max(0, named));
  const [own] = pids;
  const env = (own && (await environmentOf(own))) || process.env;
  const ticks = own && (await startTicksOf(own));
  return {
    pids,
    env,
    cwd: (own && (await readlink(`/proc/${own}/cwd`).catch(() => ''))) || cwd,
    home: env.HOME ?? homedir(),
    startedAt: ticks ? Date.now() - uptime() * 1000 + Number(ticks) * TICK_MS - CLOCK_SLACK_MS : 0,
  };
}

/** When a process started, counted from the boot. With its id, this names it for good. */
export async function startTicksOf(pid: number): Promise<string | undefined> {
  return (await statOf(pid))[19];
}

export async function openFilesOf(pid: number): Promise<string[]> {
  const descriptors = (await list(`/proc/${pid}/fd`)).slice(0, MAX_OPEN_FILES);
  return Promise.all(descriptors.map((number) => readlink(`/proc/${pid}/fd/${number}`).catch(() => '')));
}

async function withDescendants(leader: number): Promise<number[]> {
  const pids = [leader];
  // The loop also visits what is added meanwhile.
  for (const pid of pids) {
    const children = (await read(`/proc/${pid}/task/${pid}/children`)).split(' ').filter(Boolean);
    for (const child of children.slice(0, MAX_PROCESSES - pids.length).map(Number)) {
      // A server that has left the job may work for other panes too.
      if ((await statOf(child))[2] === String(leader)) pids.push(child);
    }
  }
  return pids;
}

/** The program, and its script if it is Node. A shell script named after the agent is a wrapper. */
async function programNames(pid: number): Promise<string[]> {
  const [program = '', ...rest] = (await read(`/proc/${pid}/cmdline`))
    .split('\0')
    .map((word) => basename(word));
  return /^(?:node|bun)$/.test(program) ? rest : [program];
}

/** The fields after the name, which is in brackets and may hold anything. */
async function statOf(pid: number): Promise<string[]> {
  const stat = await read(`/proc/${pid}/stat`);
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

async function environmentOf(pid: number): Promise<NodeJS.ProcessEnv | undefined> {
  const pairs = (await read(`/proc/${pid}/environ`)).split('\0').filter((pair) => pair.includes('='));
  return pairs.length > 0 ? Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2))) : undefined;
}

function read(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(() => '');
}

function list(path: string): Promise<string[]> {
  return readdir(path).catch(() => []);
}
