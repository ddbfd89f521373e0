import type { Pane } from '@beckon/shared/protocol/pane';
import type { Workspace } from '@beckon/shared/protocol/workspaces';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import type { RelayParts } from '../../cli/relay-parts.ts';
import { FreeAgents } from '../../launch/free-agents.ts';
import { type Machine, OutOfReach } from '../../machines/machine.ts';
import type { Room, WorkspaceApi } from '../api.ts';
import { folderOf } from '../record.ts';
import { hasUnseenTurn, hindranceOf, nameOf } from './hindrance.ts';
import { type Logbook, readLogbook, writeLogbook } from './logbook.ts';

/** By default a minute. */
const QUIET_CHECKS = 6;
/** By default five minutes, in which whoever has just read an agent's turn may still be writing a reply. */
const READING_CHECKS = 30;
const SAVE_EVERY_MS = 60_000;

/** Restarts one workspace after so much use, when that cuts nothing off, and resumes its agents' conversations. */
export class Recycler {
  readonly #parts: RelayParts;
  readonly #workspaces: WorkspaceApi;
  readonly #machine: Machine;
  readonly #name: string;
  readonly #timer: NodeJS.Timeout;
  #logbook: Logbook;
  #waitsFor: string | null = null;
  #countedAt = performance.now();
  #savedAt = 0;
  /** When a pane was last found with news that had not been seen. */
  #unseenAt = Number.NEGATIVE_INFINITY;
  #checking: Promise<void> | undefined;

  constructor(name: string, machine: Machine, workspaces: WorkspaceApi, parts: RelayParts) {
    this.#name = name;
    this.#machine = machine;
    this.#workspaces = workspaces;
    this.#parts = parts;
    this.#logbook = readLogbook(this.#folder);
    this.#timer = setInterval(() => this.#checkSoon(), parts.settings.workspaces.checkMs).unref();
  }

  get view(): Workspace['recycling'] {
    const { recycleMs } = this.#parts.settings.workspaces;
    return { after_ms: recycleMs, used_ms: Math.round(this.#logbook.usedMs), waits_for: this.#waitsFor };
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.#checking;
    this.#save();
  }

  get #folder(): string {
    return folderOf(this.#parts.settings.home, this.#name);
  }

  #checkSoon(): void {
    this.#checking ??= this.#check()
      .catch((error: Error) => {
        if (!(error instanceof OutOfReach)) this.#parts.warn(`recycling ${this.#name}: ${error.message}`);
      })
      .finally(() => {
        this.#checking = undefined;
      });
  }

  async #check(): Promise<void> {
    const room = this.#workspaces.room(this.#name);
    const elapsedMs = performance.now() - this.#countedAt;
    this.#countedAt = performance.now();
    if (room.status !== 'running') return this.#say(null);
    if (room.startedAt !== this.#logbook.startedAt) this.#save({ startedAt: room.startedAt, usedMs: 0 });
    else if (this.#panesOf(room).some(({ agent }) => agent)) this.#count(elapsedMs);
    if (this.#panesOf(room).some(hasUnseenTurn)) this.#unseenAt = performance.now();
    await this.#resumeAgents(room);
    if (this.#logbook.usedMs < this.#parts.settings.workspaces.recycleMs) return this.#say(null);
    this.#say((await this.#recycle(room)) ?? null);
  }

  /** Gives what it waits for, if it cannot be done now. */
  async #recycle(room: Room): Promise<string | undefined> {
    const { launch, tasks } = this.#parts;
    const before = this.#hindrance(room);
    if (before) return before;
    const agents = this.#panesOf(room).filter(({ agent }) => agent);
    const { launchers } = await launch.load();
    const toResume: Logbook['toResume'] = [];
    for (const pane of agents) {
      const task = tasks.list().find(({ uid }) => uid === pane.uid);
      const session = (await launch.sessions.look(pane.uid)) ?? task?.sessions.at(-1)?.claudeSessionId;
      const agent = task?.agent ?? launch.sessions.list().find(({ uid }) => uid === pane.uid)?.agent;
      if (!session || !agent || !launchers.can(agent, 'resume'))
        return `${nameOf(pane)} has no conversation that could be resumed. Close it.`;
      if (!task) toResume.push({ session, endedIn: room.startedAt });
    }
    if ((await this.#machine.run(['tmux', 'list-clients'])).stdout) return 'Someone is attached to it.';

    // From this look to the restart nothing is awaited.
    const now = this.#hindrance(room);
    if (now) return now;
    this.#save({ toResume });
    const restarting = this.#workspaces.restart(room.name);
    tasks.resumeAllIn(room.name);
    await restarting;
    return undefined;
  }

  /** Tasks resume their own. */
  async #resumeAgents({ startedAt }: Room): Promise<void> {
    const { launch, warn } = this.#parts;
    for (const entry of this.#logbook.toResume.filter(({ endedIn }) => endedIn !== startedAt)) {
      const session = launch.sessions.list().find(({ session_id }) => session_id === entry.session);
      try {
        if (session && !session.running) await new FreeAgents(await launch.load()).resume(session, {});
      } catch (error) {
        if (error instanceof OutOfReach) throw error;
        warn(`after the recycling of ${this.#name}, an agent was not resumed: ${(error as Error).message}`);
      }
      this.#save({ toResume: this.#logbook.toResume.filter((other) => other !== entry) });
    }
  }

  #hindrance(room: Room): string | undefined {
    const { tasks, settings } = this.#parts;
    const own = tasks.list().filter(({ workspace, status }) => workspace === room.name && status !== 'done');
    const { checkMs } = settings.workspaces;
    const isBeingRead = performance.now() - this.#unseenAt < READING_CHECKS * checkMs;
    const hindrance = hindranceOf(this.#panesOf(room), own, QUIET_CHECKS * checkMs);
    return hindrance ?? (isBeingRead ? 'A turn has just been read, and may get a reply.' : undefined);
  }

  #panesOf({ source }: Room): Pane[] {
    return this.#parts.core.panes.list().filter((pane) => pane.source === source && !hasEnded(pane));
  }

  #count(elapsedMs: number): void {
    this.#logbook = { ...this.#logbook, usedMs: this.#logbook.usedMs + elapsedMs };
    if (performance.now() - this.#savedAt > SAVE_EVERY_MS) this.#save();
  }

  #save(patch: Partial<Logbook> = {}): void {
    this.#logbook = { ...this.#logbook, ...patch };
    this.#savedAt = performance.now();
    writeLogbook(this.#folder, this.#logbook);
  }

  #say(waitsFor: string | null): void {
    if (waitsFor === this.#waitsFor) return;
    this.#waitsFor = waitsFor;
    this.#workspaces.changed();
  }
}
