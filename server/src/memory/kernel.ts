import { execa } from 'execa';
import { readSystemFile } from './system-file.ts';

const LOG_TIMEOUT_MS = 5000;
/** A kill's report lists every process of the machine, a line each. */
const JOURNAL_LINES = 20_000;
const LOG_COMMANDS = [
  ['dmesg'],
  ['journalctl', '--dmesg', '--quiet', '--output=cat', `--lines=${JOURNAL_LINES}`],
] as const;

export interface Victim {
  readonly pid: number;
  readonly name: string;
  readonly bytes: number;
  readonly group?: string;
}

/** What Linux tells of the processes that it has killed for want of memory. Other systems tell nothing. */
export interface Kernel {
  /** Since the boot, on the whole machine or in one cgroup. Undefined where there is no such count. */
  kills(group?: string): number | undefined;
  /** The latest ones. Undefined if this user may not read the kernel's log. */
  victims(count: number): Promise<Victim[] | undefined>;
}

export function linuxKernel(env: NodeJS.ProcessEnv): Kernel {
  return {
    kills(group) {
      if (group === undefined) return killsIn('/proc/vmstat');
      return (
        killsIn(`/sys/fs/cgroup${group}/memory.events`) ??
        killsIn(`/sys/fs/cgroup/memory${group}/memory.oom_control`)
      );
    },
    async victims(count) {
      for (const [command, ...flags] of LOG_COMMANDS) {
        const options = { env, extendEnv: false, reject: false, timeout: LOG_TIMEOUT_MS };
        const victims = victimsIn((await execa(command, flags, options)).stdout ?? '');
        if (victims.length > 0) return victims.slice(-count);
      }
      return undefined;
    },
  };
}

/** From /proc/PID/cgroup. Where both versions of cgroups are mounted, memory is the first one's. */
export function memoryGroupOf(listing: string): string {
  return (
    (/^\d+:(?:[\w,]+,)?memory(?:,[\w,]+)?:(.*)$/m.exec(listing) ?? /^0::(.*)$/m.exec(listing))?.[1] ?? '/'
  );
}

export function victimsIn(log: string): Victim[] {
  const reports = log.matchAll(/oom-kill:.*task_memcg=(.*),task=.*,pid=(\d+)/g);
  const groups = new Map([...reports].map(([, group, pid]) => [pid, group]));
  const kills = log.matchAll(/Killed process (\d+) \((.*)\) total-vm:\d+kB, anon-rss:(\d+)kB/g);
  return [...kills].map(([, pid, name = '', size]) => {
    return { pid: Number(pid), name, bytes: Number(size) * 1024, group: groups.get(pid) };
  });
}

function killsIn(path: string): number | undefined {
  const [, count] = /^oom_kill (\d+)$/m.exec(readSystemFile(path)) ?? [];
  return count === undefined ? undefined : Number(count);
}
