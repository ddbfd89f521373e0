import { setTimeout as sleep } from 'node:timers/promises';
import type {
  ConvertRequest,
  ForkRequest,
  NewChain,
  NewTask,
  Task,
  TaskDiff,
  TaskRemoval,
} from '@beckon/shared/protocol/tasks';
import { Git } from '../changes/git.ts';
import type { Launching } from '../launch/launching.ts';
import type { Projects } from '../projects/projects.ts';
import { RelayError } from '../relay-error.ts';
import type { Brake, Spending, TaskBrief, TaskEvent } from './api.ts';
import { isUnderWay } from './approval/steps.ts';
import { budgetWords } from './budget-hold.ts';
import { decide, type Patch, refreshOffer, requireAction } from './decisions.ts';
import { diffOf } from './diff.ts';
import { Driver } from './driver.ts';
import { addChain, addFork, addTask, convert, type Origin } from './intake.ts';
import { Jobs } from './jobs.ts';
import { hasLostPlace } from './lost-place.ts';
import { Queues } from './queues.ts';
import { openRun, type TaskRecord, withRun } from './record.ts';
import { pruneFinished, removeTask } from './removal.ts';
import { type Change, TaskStore } from './store.ts';
import { Templates } from './templates.ts';
import { briefOf, showsBudget, viewOf } from './view.ts';
import type { Workshop } from './workshop.ts';

/** A request waits this long for its effect. What takes longer comes as events. */
const EFFECT_WAIT_MS = 8000;

export interface TasksOptions {
  readonly launching: Launching;
  readonly projects: Projects;
  readonly spending: Spending;
  readonly emit: (event: TaskEvent) => void;
  readonly warn: (message: string) => void;
}

/** What the routes and other features do with tasks. */
export class Tasks {
  readonly templates: Templates;
  readonly #shop: Workshop;
  readonly #driver: Driver;
  readonly #emit: TasksOptions['emit'];
  /** By the `uid` of each pane that a task has had. */
  readonly #owners = new Map<string, string>();
  /** By task: the words of the spent budget that it last showed. */
  #budgetsTold = new Map<string, string | undefined>();
  readonly #unsubscribe: () => void;

  constructor({ launching, projects, spending, emit, warn }: TasksOptions) {
    const { core, database, settings, panes, stopping } = launching;
    this.#emit = emit;
    this.templates = new Templates(settings.home);
    this.#shop = {
      ...launching,
      projects,
      spending,
      warn,
      templates: this.templates,
      store: new TaskStore(database, (change) => this.#changed(change)),
      jobs: new Jobs(panes.site.machine, stopping),
      repositories: new Queues(),
      git: (folder) => new Git(folder, panes.site.machine),
      wake: (id, afterMs = 0) => this.#driver.advanceLater(id, afterMs),
    };
    this.#driver = new Driver(this.#shop);
    this.#unsubscribe = core.subscribe((event) => {
      const id = 'uid' in event ? this.#owners.get(event.uid) : undefined;
      if (id) void this.#driver.advance(id);
    });
    for (const task of this.#shop.store.all()) this.#notePanes(task);
  }

  /** Takes up whatever an earlier run left unfinished. */
  start(): void {
    const isOpen = (task: TaskRecord) => task.status !== 'done' || task.runs.at(-1)?.state === 'ending';
    for (const { id } of this.#shop.store.all().filter(isOpen)) void this.#driver.advance(id);
    this.#admit();
  }

  get count(): number {
    return this.#shop.store.all().length;
  }

  ownerOf(uid: string): string | undefined {
    return this.#owners.get(uid);
  }

  list(): Task[] {
    const newestFirst = this.#shop.store.all().reverse();
    return newestFirst.map((task) => viewOf(this.#shop, task, { isWhole: false }));
  }

  brief(id: string): TaskBrief | undefined {
    const task = this.#shop.store.find(id);
    return task && briefOf(task);
  }

  unfinished(): TaskBrief[] {
    return this.#shop.store.all().flatMap((task) => (task.status === 'done' ? [] : briefOf(task)));
  }

  /** Spending is no part of a task's record, so this tells of it and stores nothing. */
  spendingChanged(ids: Iterable<string>): void {
    const { store } = this.#shop;
    this.#admit();
    const waiting = store.all().filter(showsBudget);
    const budgets = new Map(waiting.map((task) => [task.id, budgetWords(this.#shop, task)]));
    const withNews = [...budgets.keys()].filter((id) => budgets.get(id) !== this.#budgetsTold.get(id));
    this.#budgetsTold = budgets;
    for (const task of [...new Set([...ids, ...withNews])].flatMap((id) => store.find(id) ?? []))
      this.#emit({ event: 'task_update', ...viewOf(this.#shop, task, { isWhole: false }) });
  }

  noteBrake(uid: string, brake: Brake | undefined): void {
    const { store } = this.#shop;
    const task = store.find(this.#owners.get(uid) ?? '');
    const run = task && openRun(task);
    // An errand that is refused meanwhile does not undo an interrupt.
    if (!task || run?.uid !== uid || (brake?.how === 'refused' && run.brake)) return;
    store.update(task.id, (now) => withRun(now, run.id, { brake: brake && { ...brake, at: Date.now() } }));
  }

  find(id: string): Task | undefined {
    return this.#shop.store.find(id) && this.get(id);
  }

  get(id: string): Task {
    return viewOf(this.#shop, this.#shop.store.get(id), { isWhole: true });
  }

  async create(request: NewTask, device: string): Promise<Task> {
    return only(await this.#add('task', request, device, (origin) => addTask(this.#shop, request, origin)));
  }

  createChain(request: NewChain, device: string): Promise<Task[]> {
    return this.#add('chain', request, device, (origin) => addChain(this.#shop, request, origin));
  }

  async fork(id: string, request: ForkRequest, device: string): Promise<Task> {
    const parent = this.#shop.store.get(id);
    const add = (origin: Origin) => addFork(this.#shop, parent, request, origin);
    return only(await this.#add(`fork ${parent.id}`, request, device, add));
  }

  async convert(written: string, request: ConvertRequest, device: string): Promise<Task[]> {
    const { id } = this.#shop.store.get(written);
    const add = (origin: Origin) => this.#between(id, (idea) => convert(this.#shop, idea, request, origin));
    return this.#add(`convert ${id}`, request, device, add);
  }

  async change(written: string, patch: Patch, device: string): Promise<Task> {
    const { store, requests } = this.#shop;
    const { id } = store.get(written);
    const { action, after } = patch;
    if ((action === undefined) === (after === undefined))
      throw new RelayError('invalid', 'Give either `action` or `after`.');
    await requests.once(`change ${id}`, patch, async (receipt) => {
      // Refused at once, and not after the approval that is under way.
      if (action && isUnderWay(store.get(id))) requireAction(this.#shop, store.get(id), action);
      await this.#between(id, async (task) => {
        const change = action && (await decide(this.#shop, task, action, patch, device));
        store.together(() => {
          if (change) store.update(id, change);
          else this.#reorder(store.get(id), after ?? []);
          receipt([id]);
        });
      });
      await this.#effectOf(id);
      const { problem, outcome } = store.get(id);
      const isDecision = action === 'approve' || action === 'push' || action === 'reject';
      if (isDecision && problem && !outcome)
        throw new RelayError(action === 'reject' ? 'wrong_state' : 'approval_stopped', problem.message);
    });
    return this.get(id);
  }

  async remove(written: string): Promise<TaskRemoval> {
    const { id } = this.#shop.store.get(written);
    requireAction(this.#shop, this.#shop.store.get(id), 'delete');
    await this.#driver.advance(id);
    return this.#between(id, (task) => removeTask(this.#shop, task));
  }

  diff(written: string, file: string | undefined): Promise<TaskDiff> {
    const { id } = this.#shop.store.get(written);
    return diffOf(this.#shop, id, file, () => this.#between(id, (now) => refreshOffer(this.#shop, now)));
  }

  resumeAllIn(workspace: string): void {
    const { store } = this.#shop;
    const open = store.all().filter((task) => task.place?.workspace === workspace && openRun(task));
    for (const { id, next } of open) store.update(id, { next: next ?? { kind: 'resume' } });
  }

  workspacesChanged(): void {
    for (const task of this.#shop.store.all()) {
      const isOpen = task.status !== 'done' || hasLostPlace(this.#shop, task);
      if (!isOpen) continue;
      if (task.place?.workspace)
        this.#emit({ event: 'task_update', ...viewOf(this.#shop, task, { isWhole: false }) });
      void this.#driver.advance(task.id);
    }
  }

  async stop(): Promise<void> {
    this.#unsubscribe();
    await this.#driver.stop();
  }

  async #add(
    subject: string,
    request: { request_id?: string },
    device: string,
    add: (origin: Origin) => Promise<void>,
  ): Promise<Task[]> {
    const ids = await this.#shop.requests.once(subject, request, (receipt) => add({ device, receipt }));
    await Promise.all(ids.map((id) => this.#effectOf(id)));
    return ids.map((id) => this.get(id));
  }

  async #between<Result>(id: string, work: (task: TaskRecord) => Promise<Result>): Promise<Result> {
    try {
      return await this.#driver.between(id, () => work(this.#shop.store.get(id)));
    } finally {
      void this.#driver.advance(id);
    }
  }

  #effectOf(id: string): Promise<void> {
    const effect = this.#driver.admitted().then(() => this.#driver.advance(id));
    return Promise.race([effect, sleep(EFFECT_WAIT_MS, undefined, { ref: false })]);
  }

  #reorder(task: TaskRecord, after: readonly string[]): void {
    // First, so that a cycle is named as one whatever the task's state.
    this.#shop.store.setAfter(task.id, after);
    if (task.status !== 'backlog' || task.runs.length > 0)
      throw new RelayError('wrong_state', `${task.id} has started already.`);
  }

  #changed({ before, now }: Change): void {
    const { store } = this.#shop;
    const latest = now && store.find(now.id);
    if (latest) {
      this.#notePanes(latest);
      const view = viewOf(this.#shop, latest, { isWhole: false });
      if (view.budget) this.#budgetsTold.set(view.id, view.budget);
      this.#emit({ event: 'task_update', ...view });
    } else if (before) {
      for (const { uid } of before.runs) this.#owners.delete(uid ?? '');
      this.#emit({ event: 'task_removed', id: before.id });
    }
    if (latest && before?.outcome !== now?.outcome) {
      // What holds them, or lets them go, is part of their view.
      for (const id of store.allLater(latest.id)) store.update(id, {});
      pruneFinished(store);
    }
    this.#admit();
  }

  #admit(): void {
    try {
      this.#driver.admit();
    } catch (error) {
      this.#shop.warn(`a task could not be started: ${(error as Error).message}`);
    }
  }

  #notePanes({ id, runs }: TaskRecord): void {
    for (const { uid } of runs) if (uid) this.#owners.set(uid, id);
  }
}

function only([task]: readonly Task[]): Task {
  if (!task) throw new Error('A request for one task has made none.');
  return task;
}
