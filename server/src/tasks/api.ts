import type { NewChain, NewTask, Task } from '@beckon/shared/protocol/tasks';
import type { Budget, Spend } from '@beckon/shared/protocol/usage';

/** How a budget has stopped an agent: the API proxy refused its call, or it was interrupted. */
export interface Brake {
  readonly how: 'refused' | 'interrupted';
  /** Its composer held text before. So what is there afterwards is no prompt that it handed back. */
  readonly hadDraft?: boolean;
}

/** What tasks need to know of usage. The first two must be quick. */
export interface Spending {
  usageOf(id: string): Spend | undefined;
  /** The narrowest budget that is used up and covers the task. */
  spentBudgetOf(task: Pick<Task, 'id' | 'project'>): Budget | undefined;
  /** Counts what was spent by now, for a limited time. Left out when no budget is set. */
  catchUp?(): Promise<void>;
}

/** A task without all that a view costs. */
export interface TaskBrief extends Pick<Task, 'id' | 'project' | 'title'> {
  readonly createdAt: number;
}

/** What usage needs to know of tasks. */
export interface TaskBriefs {
  brief(id: string): TaskBrief | undefined;
  unfinished(): TaskBrief[];
}

export type TaskEvent = ({ event: 'task_update' } & Task) | { event: 'task_removed'; id: string };

/** What other features may do with tasks. The first call that makes one loads their code. */
export interface TaskApi {
  /** Newest first, with long texts cut short. */
  list(): Task[];
  /** With a `request_id` that was used before, it gives that task and makes none. */
  create(request: NewTask, device: string): Promise<Task>;
  createChain(request: NewChain, device: string): Promise<Task[]>;
  /** Listens until the returned function is called. */
  subscribe(listener: (event: TaskEvent) => void): () => void;
}
