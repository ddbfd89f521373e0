import { OutOfReach } from '../machines/machine.ts';
import { isUnderWay, takeApprovalStep } from './approval/steps.ts';
import { hasLostPlace, withoutPlace } from './lost-place.ts';
import { Queues } from './queues.ts';
import { ended, hasSucceeded, openRun, type TaskRecord, waitsForReply, workingStatus } from './record.ts';
import { closeRuns, launch, takeNextStep } from './runs.ts';
import { TestRunner } from './tests.ts';
import { watchRun } from './watch.ts';
import { problemOf, type Workshop } from './workshop.ts';

const AGAIN_AFTER_FAULT_MS = 5000;

/** Moves each task on from whatever its record says, one step at a time. */
export class Driver {
  readonly #shop: Workshop;
  readonly #tests: TestRunner;
  readonly #tasks = new Queues();
  readonly #due = new Map<string, Promise<void>>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #faults = new Map<string, string>();
  #counting: Promise<void> | undefined;

  constructor(shop: Workshop) {
    this.#shop = shop;
    this.#tests = new TestRunner(shop);
  }

  /** A relay that may type nothing free also starts, commits and closes nothing. */
  get #isActive(): boolean {
    const { settings, stopping } = this.#shop;
    return !stopping.aborted && !settings.readOnly && settings.input === 'all';
  }

  /** Resolves once the task has gone as far as it can for now. */
  advance(id: string): Promise<void> {
    const due =
      this.#due.get(id) ??
      this.#tasks.run(id, async () => {
        this.#due.delete(id);
        await this.#advance(id)
          .then(() => this.#forgetFault(id))
          .catch((error: Error) => this.#tryAgain(id, error));
      });
    this.#due.set(id, due);
    return due;
  }

  advanceLater(id: string, afterMs: number): void {
    clearTimeout(this.#timers.get(id));
    const advance = (): void => {
      this.#timers.delete(id);
      void this.advance(id);
    };
    this.#timers.set(id, setTimeout(advance, afterMs).unref());
  }

  /** Does the work between two of the task's steps. */
  between<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    return this.#tasks.run(id, work);
  }

  /** Gives the free places to those that wait. Under a budget, what was spent by now is counted first. */
  admit(): void {
    const { spending, warn } = this.#shop;
    if (this.#counting) return;
    const due = this.#nextInLine();
    if (due.length === 0 || !spending.catchUp) {
      this.#place(due);
      return;
    }
    this.#counting = spending
      .catchUp()
      .finally(() => {
        this.#counting = undefined;
      })
      .then(() => {
        // One that came during the count gets a count of its own.
        this.#place(this.#nextInLine().filter(({ id }) => due.some((task) => task.id === id)));
        this.admit();
      })
      .catch((error: Error) => warn(`a task could not be started: ${error.message}`));
  }

  /** Resolves once no task waits for a count. */
  async admitted(): Promise<void> {
    while (this.#counting) await this.#counting;
  }

  waitsForTasks({ id }: TaskRecord): boolean {
    const { store } = this.#shop;
    return store.after(id).some((earlier) => !hasSucceeded(store.get(earlier)));
  }

  async stop(): Promise<void> {
    for (const timer of this.#timers.values()) clearTimeout(timer);
    await Promise.all([this.#tasks.drained(), this.#tests.drained()]);
  }

  /** As many as there are free places: first work that has begun, then by age. */
  #nextInLine(): TaskRecord[] {
    const { store, settings, spending } = this.#shop;
    if (!this.#isActive) return [];
    const all = store.all();
    const free = settings.launch.maxAgents - all.filter(isAtWork).length;
    const waiting = all.filter(
      (task) =>
        task.status === 'backlog' &&
        task.isWanted &&
        !this.waitsForTasks(task) &&
        !spending.spentBudgetOf(task),
    );
    waiting.sort((a, b) => Number(b.runs.length > 0) - Number(a.runs.length > 0));
    return waiting.slice(0, Math.max(0, free));
  }

  #place(admitted: readonly TaskRecord[]): void {
    const { store } = this.#shop;
    if (admitted.length === 0) return;
    store.together(() => {
      for (const task of admitted)
        store.update(task.id, { status: workingStatus(task), agentStatus: 'running' });
    });
    for (const { id } of admitted) void this.advance(id);
  }

  async #advance(id: string): Promise<void> {
    const shop = this.#shop;
    for (let task = shop.store.find(id); task && this.#isActive; task = shop.store.find(id)) {
      if (hasLostPlace(shop, task)) task = shop.store.update(id, withoutPlace);
      await this.#tests.follow(task);
      const before = shop.store.get(id);
      await this.#step(before);
      if (shop.store.get(id) === before) return;
    }
  }

  async #step(task: TaskRecord): Promise<void> {
    const shop = this.#shop;
    const run = openRun(task);
    if (task.runs.some(({ state }) => state === 'ending')) return closeRuns(shop, task);
    if (task.status === 'done') return shop.jobs.removeAllOf(task.id);
    if (isUnderWay(task)) return takeApprovalStep(shop, task);
    if (run?.state === 'launching') return this.#orFail(task, launch(shop, task, run));
    if (task.next && task.status !== 'backlog')
      return this.#orFail(task, takeNextStep(shop, task, task.next));
    if (run) return watchRun(shop, task, run);
  }

  async #orFail({ id }: TaskRecord, starting: Promise<void>): Promise<void> {
    try {
      await starting;
    } catch (error) {
      this.#shop.stopping.throwIfAborted();
      // It goes on once its workspace is back.
      if (error instanceof OutOfReach) throw error;
      this.#shop.store.update(id, (task) => ended(task, 'failed', problemOf(error, 'start')));
    }
  }

  #forgetFault(id: string): void {
    const { store } = this.#shop;
    const fault = this.#faults.get(id);
    this.#faults.delete(id);
    if (fault && store.find(id)?.problem?.message === fault) store.update(id, { problem: undefined });
  }

  /** The task says what holds it up, and goes on once that is mended. */
  #tryAgain(id: string, error: Error): void {
    const { stopping, store, warn } = this.#shop;
    const { message } = error;
    if (stopping.aborted) return;
    this.advanceLater(id, AGAIN_AFTER_FAULT_MS);
    if (this.#faults.get(id) === message) return;
    this.#faults.set(id, message);
    if (!(error instanceof OutOfReach)) warn(`task ${id}: ${message}`);
    try {
      if (store.get(id).status !== 'done') store.update(id, { problem: { kind: 'git', message } });
    } catch {
      // The database itself may be the fault.
    }
  }
}

/** One that waits for a decision or a reply has freed its place. */
function isAtWork(task: TaskRecord): boolean {
  return (task.status === 'running' || task.status === 'planning') && !task.offer && !waitsForReply(task);
}
