import { realpathSync } from 'node:fs';
import type { CorePanes } from '../core.ts';
import type { Projects } from '../projects/projects.ts';
import { RelayError } from '../relay-error.ts';
import type { TaskBriefs } from '../tasks/api.ts';
import type { Spender } from './api.ts';
import type { Call } from './call.ts';
import type { Owned } from './totals.ts';

/** A second worktree of the same id ends in a number. */
const TASK_FOLDER = /^\/(?:worktrees\/([^/]+)|ideas)\/(t-\d+)(?:-\d+)?(?:\/|$)/;

export interface OwnerParts {
  /** The state folder. */
  readonly home: string;
  readonly panes: Pick<CorePanes, 'session'>;
  readonly projects: Pick<Projects, 'list' | 'subscribe'>;
  readonly tasks: TaskBriefs;
}

/** Tells from a folder which project and task the work in it belongs to. */
export class Owners {
  readonly #home: string;
  readonly #parts: OwnerParts;
  /** The deepest first, as one project may lie within another. */
  #places: { name: string; path: string }[] | undefined;

  constructor(parts: OwnerParts) {
    this.#home = realPathOf(parts.home);
    this.#parts = parts;
    parts.projects.subscribe(() => {
      this.#places = undefined;
    });
  }

  get projects(): string[] {
    return this.#allPlaces().map(({ name }) => name);
  }

  /** Only a task's folder settles the project for good. Others follow the projects as they are when asked. */
  inTaskFolder(folder: string, at: number): Pick<Call, 'project' | 'task'> {
    const inHome = isWithin(folder, this.#home) ? folder.slice(this.#home.length) : '';
    const [, project, id = ''] = TASK_FOLDER.exec(inHome) ?? [];
    const task = this.#parts.tasks.brief(id);
    // A new or restored database hands out the same ids again.
    return { project, task: task && task.createdAt <= at ? task.id : undefined };
  }

  projectOf({ project, folder }: Owned): string | undefined {
    return project || this.#allPlaces().find(({ path }) => isWithin(folder, path))?.name;
  }

  projectOfSpender({ project, task, uid }: Spender): string | undefined {
    const given = project || (task && this.#parts.tasks.brief(task)?.project);
    return given || this.projectOf({ project: '', folder: this.folderOf(uid) ?? '' });
  }

  folderOf(uid: string | undefined): string | undefined {
    try {
      const session = uid ? this.#parts.panes.session(uid) : undefined;
      return session?.far ? undefined : session?.cwd;
    } catch (error) {
      if (error instanceof RelayError) return undefined;
      throw error;
    }
  }

  #allPlaces(): { name: string; path: string }[] {
    this.#places ??= this.#parts.projects
      .list()
      .map(({ name, path }) => ({ name, path: realPathOf(path) }))
      .sort((a, b) => b.path.length - a.path.length);
    return this.#places;
  }
}

export function isWithin(path: string, folder: string): boolean {
  return folder !== '' && (path === folder || path.startsWith(`${folder}/`));
}

/** Agents record their folder with its links resolved. */
function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
