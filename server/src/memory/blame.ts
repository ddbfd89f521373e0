import type { Victim } from './kernel.ts';
import type { Tree } from './process-trees.ts';

/** Small processes come and go all the time, and the kernel picks a large one. */
const MIN_SUSPECT_BYTES = 32 * 1024 * 1024;

export interface Kill {
  readonly uid: string;
  readonly isCertain: boolean;
  readonly name?: string;
  readonly bytes?: number;
}

export interface Evidence {
  /** Each pane's tree by its `uid`, before the kills and after them. */
  readonly before: ReadonlyMap<string, Tree>;
  readonly after: ReadonlyMap<string, Tree>;
  /** How many kills the whole machine has counted between the two. */
  readonly count: number;
  readonly victims: readonly Victim[] | undefined;
  /** How many a cgroup has counted. Undefined if it has gone, or keeps no count. */
  killsIn(group: string): number | undefined;
}

/** Finds the panes that out-of-memory kills have hit. A signal or an exit status is never evidence. */
export function blame(evidence: Evidence): Kill[] {
  const { before, victims } = evidence;
  const owners = groupOwners(before);
  if (!victims) return blameByCounts(evidence, owners);
  return victims.flatMap(({ pid, name, bytes, group = '' }) => {
    const [holder] = [...before].find(([, tree]) => tree.processes.some((one) => one.pid === pid)) ?? [];
    const uid = holder ?? owners.get(group);
    return uid ? [{ uid, isCertain: true, name, bytes }] : [];
  });
}

function blameByCounts({ before, after, count, killsIn }: Evidence, owners: Map<string, string>): Kill[] {
  const alive = new Set([...after.values()].flatMap((tree) => tree.processes.map(({ pid }) => pid)));
  const suspects = [...before]
    .flatMap(([uid, tree]) => tree.processes.map((process) => ({ uid, group: '', ...process })))
    .filter(({ pid, bytes }) => !alive.has(pid) && bytes >= MIN_SUSPECT_BYTES)
    .sort((one, other) => other.bytes - one.bytes);

  const kills: Kill[] = [];
  for (const [group, uid] of owners) if (killsIn(group)) kills.push({ uid, isCertain: true });
  const blamedIn = new Map<string, number>();
  for (const { uid, name, bytes, group } of suspects) {
    const blamed = blamedIn.get(group) ?? 0;
    const isExplained = kills.length >= count || blamed >= (killsIn(group) ?? count);
    if (isExplained || kills.some((kill) => kill.uid === uid)) continue;
    blamedIn.set(group, blamed + 1);
    kills.push({ uid, isCertain: false, name, bytes });
  }
  return kills;
}

/** The cgroups that one pane has to itself, as each has where tmux is built for systemd. */
function groupOwners(trees: ReadonlyMap<string, Tree>): Map<string, string> {
  const owners = new Map<string, string>();
  const shared = new Set<string | undefined>(['/']);
  for (const [uid, { processes, serverGroup }] of trees) {
    shared.add(serverGroup);
    for (const { group = '/' } of processes) {
      if ((owners.get(group) ?? uid) !== uid) shared.add(group);
      owners.set(group, uid);
    }
  }
  return new Map([...owners].filter(([group]) => !shared.has(group)));
}
