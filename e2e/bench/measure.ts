import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Scene } from './scene.ts';

export function percentile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(Math.ceil(share * sorted.length), sorted.length) - 1] ?? Number.NaN;
}

export function spread(times: readonly number[]): string {
  const [median, p95] = [0.5, 0.95].map((share) => Math.round(percentile(times, share)));
  return `p50 ${median} ms, p95 ${p95} ms`;
}

/** Linux counts processor time in hundredths of a second. */
const TICK_MS = 10;

interface Stat {
  readonly pid: number;
  readonly parent: number;
  readonly ticks: number;
  readonly ownTicks: number;
}

/** What watching costs: the watcher, the tmux server and all their children, but not the programs in the panes. */
export async function costOf(
  scene: Scene,
  watcher: number,
  overMs: number,
): Promise<{ cpu: number; megabytes: number }> {
  const { server, programs } = await scene.processes();
  const { all } = await cpuOf([watcher, server], programs, overMs);
  return { cpu: all, megabytes: familyMegabytes([watcher, server], programs) };
}

/** In percent of a core: of the first process by itself, and of them all with their children but for `except`. */
export async function cpuOf(
  roots: readonly number[],
  except: readonly number[],
  overMs: number,
): Promise<{ own: number; all: number }> {
  const sample = () => ({
    own: statOf(roots[0] ?? 0)?.ownTicks ?? 0,
    all: familyOf(roots, except).reduce((sum, stat) => sum + stat.ticks, 0),
  });
  const before = sample();
  await sleep(overMs);
  const after = sample();
  const percent = (ticks: number) => ((ticks * TICK_MS) / overMs) * 100;
  return { own: percent(after.own - before.own), all: percent(after.all - before.all) };
}

export function familyMegabytes(roots: readonly number[], except: readonly number[]): number {
  return familyOf(roots, except).reduce((sum, { pid }) => sum + megabytesOf(pid, 'smaps_rollup', 'Pss'), 0);
}

export function megabytesOf(pid: number, file: string, field: string): number {
  const kilobytes = new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(read(`/proc/${pid}/${file}`))?.[1];
  return Number(kilobytes ?? 0) / 1024;
}

function familyOf(roots: readonly number[], except: readonly number[]): Stat[] {
  const processes = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => statOf(Number(name)) ?? []);
  const family = new Set(roots);
  for (let size = 0; size !== family.size; ) {
    size = family.size;
    for (const { pid, parent } of processes) if (family.has(parent) && !except.includes(pid)) family.add(pid);
  }
  return processes.filter(({ pid }) => family.has(pid));
}

function statOf(pid: number): Stat | undefined {
  const stat = read(`/proc/${pid}/stat`);
  const fields = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .map(Number);
  // Its own time in user and kernel mode, then that of the children that it has waited for.
  const ticks = fields.slice(11, 15).reduce((sum, value) => sum + value, 0);
  const ownTicks = (fields[11] ?? 0) + (fields[12] ?? 0);
  return stat ? { pid, parent: fields[1] ?? 0, ticks, ownTicks } : undefined;
}

/** Empty for a process that has just ended. */
function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
