import { existsSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { execa } from 'execa';
import { memoryGroupOf } from './kernel.ts';
import { readSystemFile } from './system-file.ts';

const KILOBYTE = 1024;
const PS_TIMEOUT_MS = 5000;

export interface Process {
  readonly pid: number;
  readonly name: string;
  readonly bytes: number;
  /** Its memory cgroup, on Linux. */
  readonly group?: string;
}

export interface Tree {
  readonly processes: readonly Process[];
  /** The cgroup of the tmux server, which is therefore not the pane's own. */
  readonly serverGroup?: string;
}

/** Gives the tree below each of these processes that is alive. */
export type TreeReader = (roots: readonly number[]) => Promise<Map<number, Tree>>;

interface Kin {
  readonly parent: number;
  readonly session?: number;
  group?: string;
}

export function treeReader(env: NodeJS.ProcessEnv): TreeReader {
  return existsSync('/proc/self/status') ? procReader() : psReader(env);
}

/** Where a process belongs is read once. After that, a round reads one file for each process in a pane. */
export function procReader(): TreeReader {
  const known = new Map<number, Kin>();

  function groupOf(pid: number): string | undefined {
    const kin = known.get(pid);
    if (kin) kin.group ??= memoryGroupOf(readSystemFile(`/proc/${pid}/cgroup`));
    return kin?.group;
  }

  /** Private memory, in RAM or swapped out: that is what leaks, and no library is counted twice. */
  function measure(pid: number): Process[] {
    const status = readSystemFile(`/proc/${pid}/status`);
    const [, resident] = /^RssAnon:\s+(\d+)/m.exec(status) ?? [];
    // It has ended, though perhaps nobody has reaped it yet.
    if (resident === undefined) return [];
    const [, swapped = 0] = /^VmSwap:\s+(\d+)/m.exec(status) ?? [];
    const name = status.slice('Name:\t'.length, status.indexOf('\n'));
    return [{ pid, name, bytes: (Number(resident) + Number(swapped)) * KILOBYTE, group: groupOf(pid) }];
  }

  return async (roots) => {
    const alive = new Set(readdirSync('/proc').map(Number).filter(Number.isInteger));
    for (const pid of known.keys()) if (!alive.has(pid)) known.delete(pid);
    for (const pid of alive) if (!known.has(pid)) known.set(pid, kinOf(pid));
    // One that was read in the instant after its birth had no session of its own yet.
    for (const root of roots)
      if (alive.has(root) && known.get(root)?.session !== root) known.set(root, kinOf(root));
    // A pane's first process leads a session. Any other is a stranger that has the number of one in a container.
    const leaders = roots.filter((root) => known.get(root)?.session === root);
    const trees = new Map<number, Tree>();
    for (const [root, pids] of families(leaders, known)) {
      const serverGroup = groupOf(known.get(root)?.parent ?? 0);
      trees.set(root, { processes: pids.flatMap(measure), serverGroup });
    }
    return trees;
  };
}

/** For systems without /proc. It knows only the resident size, shared pages included. */
export function psReader(env: NodeJS.ProcessEnv): TreeReader {
  // On BSD, all that follows a `=` is the heading, so each column needs a flag of its own.
  const columns = ['pid=', 'ppid=', 'rss=', 'comm='].flatMap((column) => ['-o', column]);
  return async (roots) => {
    const { stdout } = await execa('ps', ['-A', ...columns], {
      env,
      extendEnv: false,
      timeout: PS_TIMEOUT_MS,
    });
    const all = new Map<number, Process & Kin>();
    for (const [, pid, parent, size, path = ''] of stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +(.*)$/gm)) {
      const bytes = Number(size) * KILOBYTE;
      all.set(Number(pid), { pid: Number(pid), parent: Number(parent), name: basename(path), bytes });
    }
    const alive = roots.filter((root) => all.has(root));
    const treeOf = (pids: number[]): Tree => ({ processes: pids.flatMap((pid) => all.get(pid) ?? []) });
    return new Map([...families(alive, all)].map(([root, pids]) => [root, treeOf(pids)]));
  };
}

function kinOf(pid: number): Kin {
  const stat = readSystemFile(`/proc/${pid}/stat`);
  // The name, in brackets, may hold anything.
  const [, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 4);
  return { parent: Number(parent), session: Number(session) };
}

/** A process belongs to the nearest root above it. An orphan still belongs to the root that leads its session. */
function families(roots: readonly number[], all: ReadonlyMap<number, Kin>): Map<number, number[]> {
  const members = new Map(roots.map((root): [number, number[]] => [root, []]));
  for (const pid of all.keys()) {
    let above = pid;
    // Counted, since numbers that were used again could form a ring.
    for (let steps = 0; steps < all.size; steps++) {
      const kin = all.get(above);
      if (!kin) break;
      const family = members.get(above) ?? members.get(kin.session ?? 0);
      family?.push(pid);
      if (family) break;
      above = kin.parent;
    }
  }
  return members;
}
