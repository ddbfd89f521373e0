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
  const known = new Map<number, Kin & { census: number }>();
  let members = new Map<number, number[]>();
  let census = 0;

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

  /** Gives the processes that were born since the last call. */
  function takeCensus(): number[] {
    const born: number[] = [];
    census++;
    for (const name of readdirSync('/proc')) {
      const pid = Number(name);
      const kin = known.get(pid);
      if (kin) kin.census = census;
      else if (pid) born.push(pid);
    }
    known.forEach((kin, pid) => {
      if (kin.census !== census) known.delete(pid);
    });
    for (const pid of born) known.set(pid, { ...kinOf(pid), census });
    return born;
  }

  /** A pane's first process leads a session. Any other is a stranger with the number of one in a container. */
  function isLeader(pid: number): boolean {
    const kin = known.get(pid);
    // Read in the instant after its birth, it had no session of its own yet.
    if (kin && kin.session !== pid) Object.assign(kin, kinOf(pid));
    return kin?.session === pid;
  }

  return async (roots) => {
    const born = takeCensus();
    const leaders = roots.filter(isLeader);
    const areSame = leaders.length === members.size && leaders.every((root) => members.has(root));
    if (!areSame) members = new Map(leaders.map((root) => [root, []]));
    sortIntoFamilies(areSame ? born : known.keys(), members, known);

    const trees = new Map<number, Tree>();
    for (const [root, pids] of members) {
      const alive = pids.filter((pid) => known.has(pid));
      members.set(root, alive);
      trees.set(root, {
        processes: alive.flatMap(measure),
        serverGroup: groupOf(known.get(root)?.parent ?? 0),
      });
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
    const members = new Map(
      roots.filter((root) => all.has(root)).map((root): [number, number[]] => [root, []]),
    );
    sortIntoFamilies(all.keys(), members, all);
    const treeOf = (pids: number[]): Tree => ({ processes: pids.flatMap((pid) => all.get(pid) ?? []) });
    return new Map([...members].map(([root, pids]) => [root, treeOf(pids)]));
  };
}

function kinOf(pid: number): Kin {
  const stat = readSystemFile(`/proc/${pid}/stat`);
  // The name, in brackets, may hold anything.
  const [, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 4);
  return { parent: Number(parent), session: Number(session) };
}

/** A process belongs to the nearest root above it. An orphan still belongs to the root that leads its session. */
function sortIntoFamilies(
  pids: Iterable<number>,
  members: Map<number, number[]>,
  all: ReadonlyMap<number, Kin>,
): void {
  for (const pid of pids) {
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
}
