import type { Pane } from '@beckon/shared/protocol/pane';
import type { NewChain, NewTask, Task } from '@beckon/shared/protocol/tasks';
import type { LaunchFeature } from '../launch/feature.ts';
import type { Projects } from '../projects/projects.ts';
import type { Database } from '../store/database.ts';
import type { Brake, Spending, TaskApi, TaskBrief, TaskBriefs, TaskEvent } from './api.ts';
import { hasStoredTasks } from './store.ts';
import type { Tasks } from './tasks.ts';

interface Parts {
  readonly database: Database;
  readonly launch: LaunchFeature;
  readonly projects: Projects;
  readonly warn: (message: string) => void;
}

/** Stands for the tasks, whose code is loaded once there is one. It exists before the core, to decorate panes. */
export class TaskFeature implements TaskApi, TaskBriefs {
  /** Resolves once the stored tasks are known. */
  readonly started: Promise<void>;
  /** Set before the start, so that no task slips past a budget. */
  spending: Spending = { usageOf: () => undefined, spentBudgetOf: () => undefined };
  readonly #listeners = new Set<(event: TaskEvent) => void>();
  #parts: Parts | undefined;
  #loading: Promise<Tasks> | undefined;
  #tasks: Tasks | undefined;
  #markStarted = (): void => {};

  constructor() {
    this.started = new Promise((resolve) => {
      this.#markStarted = resolve;
    });
  }

  async start(parts: Parts): Promise<void> {
    this.#parts = parts;
    if (hasStoredTasks(parts.database)) await this.load();
    this.#markStarted();
  }

  get count(): number {
    return this.#tasks?.count ?? 0;
  }

  decorate(pane: Pane): Pane {
    const task = this.#tasks?.ownerOf(pane.uid);
    return task ? { ...pane, task } : pane;
  }

  load(): Promise<Tasks> {
    this.#loading ??= this.#load();
    return this.#loading;
  }

  list(): Task[] {
    return this.#tasks?.list() ?? [];
  }

  brief(id: string): TaskBrief | undefined {
    return this.#tasks?.brief(id);
  }

  unfinished(): TaskBrief[] {
    return this.#tasks?.unfinished() ?? [];
  }

  /** Call it when these tasks have spent more, or a budget has changed its state. */
  spendingChanged(ids: Iterable<string>): void {
    this.#tasks?.spendingChanged(ids);
  }

  /** Call it when a workspace has started, stopped or gone. */
  workspacesChanged(): void {
    this.#tasks?.workspacesChanged();
  }

  /** Call it as a workspace begins to restart: its tasks' agents go on with their conversations afterwards. */
  resumeAllIn(workspace: string): void {
    this.#tasks?.resumeAllIn(workspace);
  }

  /** Call it before a budget stops the pane's agent, and without `brake` if that came to nothing. */
  noteBrake(uid: string, brake?: Brake): void {
    this.#tasks?.noteBrake(uid, brake);
  }

  async create(request: NewTask, device: string): Promise<Task> {
    return (await this.load()).create(request, device);
  }

  async createChain(request: NewChain, device: string): Promise<Task[]> {
    return (await this.load()).createChain(request, device);
  }

  subscribe(listener: (event: TaskEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Call it after the launching has been stopped. Commands that are under way go on without the relay. */
  async stop(): Promise<void> {
    await (await this.#loading)?.stop();
  }

  async #load(): Promise<Tasks> {
    if (!this.#parts) throw new Error('Tasks are used before their start.');
    const { launch, projects, warn } = this.#parts;
    const [{ Tasks }, launching] = await Promise.all([import('./tasks.ts'), launch.load()]);
    const emit = (event: TaskEvent): void => {
      for (const listener of this.#listeners) listener(event);
    };
    this.#tasks = new Tasks({ launching, projects, spending: this.spending, emit, warn });
    this.#tasks.start();
    return this.#tasks;
  }
}
