import { randomBytes } from 'node:crypto';
import type { Problem } from '@beckon/shared/protocol/tasks';
import { Git } from '../changes/git.ts';
import type { AgentPanes } from '../launch/agent-panes.ts';
import type { Launching } from '../launch/launching.ts';
import type { Files } from '../machines/machine.ts';
import type { Projects } from '../projects/projects.ts';
import type { Spending } from './api.ts';
import type { Jobs } from './jobs.ts';
import type { Queues } from './queues.ts';
import type { Place, TaskRecord } from './record.ts';
import type { TaskStore } from './store.ts';
import type { Templates } from './templates.ts';

/** What every step of a task may use. */
export interface Workshop extends Launching {
  readonly store: TaskStore;
  readonly projects: Projects;
  readonly spending: Spending;
  readonly templates: Templates;
  readonly jobs: Jobs;
  /** One change at a time to a repository's branches and worktrees. */
  readonly repositories: Queues;
  /** On this machine. For a task's own files there is `gitAt`. */
  git(folder: string): Git;
  /** Has the task looked at again, now or after a while. */
  wake(id: string, afterMs?: number): void;
  warn(message: string): void;
}

export function panesOf(shop: Workshop, { place }: TaskRecord): AgentPanes {
  return shop.panesIn(place?.workspace);
}

export function filesAt(shop: Workshop, { workspace }: Place): Files {
  return shop.panesIn(workspace).site.machine.files;
}

/** Runs where the files are: in a workspace, hooks and settings are the agent's to write. */
export function gitAt(shop: Workshop, place: Place, folder = place.folder): Git {
  return new Git(folder, shop.panesIn(place.workspace).site.machine);
}

/** A step that cannot be taken, for a reason that the user can do something about. */
export class Stopped extends Error {
  readonly problem: Problem;

  constructor(kind: Problem['kind'], message: string, output?: string) {
    super(message);
    this.problem = { kind, message, output: output || undefined };
  }
}

export function problemOf(error: unknown, kind: Problem['kind']): Problem {
  return error instanceof Stopped ? error.problem : { kind, message: (error as Error).message };
}

export function stepId(taskId: string, step: string): string {
  return `${taskId}-${step}-${randomBytes(4).toString('hex')}`;
}
