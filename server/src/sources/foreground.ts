import { closeSync, openSync, readdirSync, readlinkSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import type { TtyState } from '../detect/reading.ts';
import { isShellCommand } from '../detect/shapes/shell-prompt.ts';

/*
 * What the program in a terminal's foreground is waiting for, from Linux's /proc. It is a hint: on other
 * systems, and for another user's process, the answer is "unknown".
 */

/** busy: it was on a processor just then, as even a waiting program is now and then. */
type Input = TtyState['input'] | 'busy';
type Call = 'read' | 'select' | 'poll' | 'epoll';

const CALLS: Readonly<Record<string, Readonly<Record<number, Call>>>> = {
  x64: {
    0: 'read',
    19: 'read',
    23: 'select',
    270: 'select',
    7: 'poll',
    271: 'poll',
    232: 'epoll',
    281: 'epoll',
    441: 'epoll',
  },
  arm64: { 63: 'read', 65: 'read', 72: 'select', 73: 'poll', 22: 'epoll', 441: 'epoll' },
};

/** A machine's /proc. */
export interface Proc {
  /** As Node names it. */
  readonly arch: string;
  read(path: string): string | undefined;
  link(path: string): string;
  list(path: string): string[];
}

export const LOCAL_PROC: Proc = { arch: process.arch, read, link, list };

/** A build may have hundreds of each. A program that asks has few. */
export const MAX_PROCESSES = 32;
export const MAX_THREADS = 24;

const INTERPRETER = /^(?:node|bun|deno|python[\d.]*|ruby|perl)$/;
const STRENGTH: readonly Input[] = ['none', 'busy', 'unknown', 'poll', 'read'];
const buffer = Buffer.allocUnsafe(4096);

export interface Foreground {
  /** Changes when another job takes the terminal. */
  readonly group: number;
  readonly input: Input;
}

/** `pid` is the process that the terminal was opened for. */
export function probeForeground(pid: number, tty: string, proc = LOCAL_PROC): Foreground {
  const group = statOf(pid, proc)?.foregroundGroup;
  if (group === undefined || group <= 0) return { group: 0, input: 'unknown' };

  let input: Input | undefined;
  let listsChildren = false;
  const pending = statOf(group, proc) ? [group] : [pid];
  for (let seen = 0; seen < MAX_PROCESSES && input !== 'read'; seen++) {
    const next = pending.pop();
    if (next === undefined) break;
    const stat = statOf(next, proc);
    if (!stat) continue;
    const threads =
      stat.threads === 1 ? [String(next)] : proc.list(`/proc/${next}/task`).slice(0, MAX_THREADS);
    for (const thread of threads) {
      const task = `/proc/${next}/task/${thread}`;
      const own = stat.group === group && (stat.isBusy ? 'busy' : inputOf(task, tty, proc));
      const children = proc.read(`${task}/children`);
      if (children === undefined) {
        // Some kernels do not list children, and one of them may be the reader. On others, it has just ended.
        input = stronger(input, listsChildren ? 'busy' : stronger(own || undefined, 'unknown'));
        continue;
      }
      listsChildren = true;
      if (own) input = stronger(input, own);
      pending.push(...children.split(' ').filter(Boolean).map(Number));
    }
  }
  return { group, input: stronger(input, pending.length > 0 || input === undefined ? 'unknown' : 'none') };
}

/** For a job that shares its terminal with a shell, which reads from it while the job is in the background. */
export function inputOfJob(pid: number, tty: string): 'read' | 'none' | 'unknown' {
  const stat = statOf(pid, LOCAL_PROC);
  if (!stat) return 'unknown';
  return stat.group === stat.foregroundGroup && probeForeground(pid, tty).input === 'read' ? 'read' : 'none';
}

/** The script that a job runs, if its program is an interpreter: `codex` for `node /usr/bin/codex`. */
export function scriptOf(group: number, proc = LOCAL_PROC): string | undefined {
  const [program = '', ...rest] = proc.read(`/proc/${group}/cmdline`)?.split('\0') ?? [];
  // A shell's options may take a file, as `--rcfile` does.
  const script = isShellCommand(basename(program)) ? rest[0] : rest.find((word) => !word.startsWith('-'));
  const isInterpreter = isShellCommand(basename(program)) || INTERPRETER.test(basename(program));
  return isInterpreter && script && !script.startsWith('-') ? basename(script) : undefined;
}

function inputOf(task: string, tty: string, { arch, read, link }: Proc): Input {
  const calls = CALLS[arch];
  const syscall = calls && read(`${task}/syscall`);
  if (!syscall) return inputByWaitChannel(read(`${task}/wchan`));

  if (syscall.startsWith('running')) return 'busy';
  const [number, first, second] = syscall.split(' ').map(Number);
  const isTty = (descriptor: unknown): boolean =>
    [tty, '/dev/tty'].includes(link(`${task}/fd/${descriptor}`));
  switch (calls?.[number ?? -1]) {
    case 'read':
      return isTty(first) ? 'read' : 'none';
    // Which descriptors these two watch is in the program's memory. With none at all, they are a sleep.
    case 'select':
      return first === 0 || second === 0 ? 'none' : 'poll';
    case 'poll':
      return second === 0 ? 'none' : 'poll';
    case 'epoll': {
      const watched = read(`${task}/fdinfo/${first}`)?.matchAll(/^tfd:\s+(\d+)/gm) ?? [];
      return [...watched].some(([, descriptor]) => isTty(descriptor)) ? 'poll' : 'none';
    }
    default:
      return 'none';
  }
}

/** Where tracing is restricted, as on Ubuntu, only the name of the kernel function shows. */
export function inputByWaitChannel(channel: string | undefined): Input {
  if (channel === undefined || channel === '0' || channel === '') return 'unknown';
  if (/wait_woken|n_tty_read/.test(channel)) return 'read';
  if (/select|poll/.test(channel)) return 'poll';
  return 'none';
}

function stronger(one: Input | undefined, other: Input): Input {
  return one !== undefined && STRENGTH.indexOf(one) > STRENGTH.indexOf(other) ? one : other;
}

interface Stat {
  readonly isBusy: boolean;
  readonly group: number;
  readonly foregroundGroup: number;
  readonly threads: number;
}

function statOf(pid: number, proc: Proc): Stat | undefined {
  const stat = proc.read(`/proc/${pid}/stat`);
  if (!stat) return undefined;
  // The name, in brackets, may hold anything.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return {
    isBusy: fields[0] === 'R',
    group: Number(fields[2]),
    foregroundGroup: Number(fields[5]),
    threads: Number(fields[17]),
  };
}

function read(path: string): string | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    return buffer.toString('latin1', 0, readSync(file, buffer));
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function link(path: string): string {
  try {
    return readlinkSync(path);
  } catch {
    return '';
  }
}

function list(path: string): string[] {
  try {
    return readdirSync(path);
  } catch {
    return [];
  }
}
