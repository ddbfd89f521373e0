import { setTimeout as sleep } from 'node:timers/promises';
import type { MemoryAlert, Pane } from '@beckon/shared/protocol/pane';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import type { Core, CorePanes } from '../core.ts';
import type { Alerts } from './alerts.ts';
import { blame } from './blame.ts';
import type { Kernel } from './kernel.ts';
import type { Tree, TreeReader } from './process-trees.ts';

/** The kernel counts a kill before its victim has gone, and before its log says who that was. */
const KILL_SETTLES_MS = 1000;

export interface WatchParts {
  readonly alerts: Alerts;
  readonly readTrees: TreeReader;
  readonly kernel: Kernel;
  /** 0 for no rounds. */
  readonly checkMs: number;
  raised(uid: string, alert: MemoryAlert): void;
  warn(message: string): void;
}

/** Measures every pane's processes in rounds. A figure is no event: only a change of alert is announced. */
export class MemoryWatch {
  /** The kills that were traced to a pane in this run. */
  kills = 0;

  readonly #parts: WatchParts;
  #trees = new Map<string, Tree>();
  #machineKills: number | undefined;
  #groupKills = new Map<string, number | undefined>();
  #lastFault = '';
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(parts: WatchParts) {
    this.#parts = parts;
  }

  decorate(pane: Pane): Pane {
    const bytes = hasEnded(pane) ? undefined : this.#bytesOf(pane.uid);
    const alert = this.#parts.alerts.of(pane.uid);
    const stands = alert?.kind === 'killed' || bytes !== undefined;
    return { ...pane, memory_bytes: bytes, memory_alert: stands ? alert : undefined };
  }

  start({ panes, subscribe }: Pick<Core, 'panes' | 'subscribe'>): Promise<void> {
    const { alerts, checkMs } = this.#parts;
    subscribe((event) => {
      if (event.event !== 'pane_removed') return;
      this.#trees.delete(event.uid);
      alerts.forget(event.uid);
    });
    const stored = alerts.uids();
    const listed = new Set(stored.length > 0 ? panes.list().map(({ uid }) => uid) : []);
    for (const uid of stored) if (!listed.has(uid)) alerts.forget(uid);
    return checkMs > 0 ? this.#keepWatching(panes) : Promise.resolve();
  }

  dismiss(uid: string): void {
    this.#parts.alerts.dismiss(uid);
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  async #keepWatching(panes: CorePanes): Promise<void> {
    try {
      await this.#round(panes);
      this.#lastFault = '';
    } catch (error) {
      const { message } = error as Error;
      if (message !== this.#lastFault) this.#parts.warn(`the panes' memory cannot be measured: ${message}`);
      this.#lastFault = message;
    }
    if (!this.#isStopped) this.#timer = setTimeout(() => this.#keepWatching(panes), this.#parts.checkMs);
  }

  async #round(panes: CorePanes): Promise<void> {
    const { alerts, kernel, raised } = this.#parts;
    // The trees come first: a victim that is missing from them has been counted by then.
    let trees = await this.#readTrees(panes);
    const count = kernel.kills();
    this.#machineKills ??= count;
    if (count !== this.#machineKills) trees = await this.#investigate(panes);
    if (this.#isStopped) return;

    const before = this.#trees;
    this.#trees = trees;
    this.#noteGroups();
    for (const uid of new Set([...trees.keys(), ...alerts.uids()])) {
      const shown = before.has(uid) ? alerts.of(uid) : undefined;
      const news = alerts.measured(uid, this.#bytesOf(uid) ?? 0);
      if (news) raised(uid, news);
      if (trees.has(uid) && alerts.of(uid) !== shown) panes.refresh(uid);
    }
  }

  /** Gives the trees as the kills have left them. */
  async #investigate(panes: CorePanes): Promise<Map<string, Tree>> {
    const { alerts, kernel, raised, warn } = this.#parts;
    await sleep(KILL_SETTLES_MS);
    const after = await this.#readTrees(panes);
    const total = kernel.kills() ?? 0;
    const count = total - (this.#machineKills ?? 0);
    this.#machineKills = total;
    const victims = count > 0 ? await kernel.victims(count) : [];
    if (this.#isStopped) return after;

    const killsIn = (group: string): number | undefined => {
      const [earlier, now] = [this.#groupKills.get(group), kernel.kills(group)];
      return earlier === undefined || now === undefined ? undefined : now - earlier;
    };
    const kills = blame({ before: this.#trees, after, count, victims, killsIn });
    this.#groupKills.clear();
    this.kills += kills.length;
    for (const kill of kills) {
      raised(kill.uid, alerts.killed(kill));
      panes.refresh(kill.uid);
    }
    if (kills.length === 0)
      warn('the kernel killed a process for want of memory. It is not known from any pane.');
    return after;
  }

  /** A cgroup's count moves only with the machine's, so it is read when first seen and after a kill. */
  #noteGroups(): void {
    const counts = new Map<string, number | undefined>();
    for (const { group } of [...this.#trees.values()].flatMap((tree) => tree.processes)) {
      if (group === undefined || counts.has(group)) continue;
      counts.set(
        group,
        this.#groupKills.has(group) ? this.#groupKills.get(group) : this.#parts.kernel.kills(group),
      );
    }
    this.#groupKills = counts;
  }

  async #readTrees(panes: CorePanes): Promise<Map<string, Tree>> {
    const roots = panes.processes();
    const trees = new Map<string, Tree>();
    if (roots.length === 0) return trees;
    const byRoot = await this.#parts.readTrees(roots.map(({ pid }) => pid));
    for (const { uid, pid } of roots) {
      const tree = byRoot.get(pid);
      if (tree) trees.set(uid, tree);
    }
    return trees;
  }

  #bytesOf(uid: string): number | undefined {
    return this.#trees.get(uid)?.processes.reduce((sum, { bytes }) => sum + bytes, 0);
  }
}
