import type { Task } from '@beckon/shared/protocol/tasks';
import type { Route } from '../router.ts';

/**
 * Where text goes: to a pane by its `uid`, to a task that has no agent, to the conductor, or into a new task.
 * With no project named, keywords find it.
 */
export interface Target {
  readonly kind: 'pane' | 'task' | 'conductor' | 'project';
  readonly id: string;
}

export const BY_KEYWORD: Target = { kind: 'project', id: '' };
export const CONDUCTOR: Target = { kind: 'conductor', id: '' };

const KEY = `beckon:chat-target:${location.pathname}`;

export function isSameTarget(one: Target, other: Target): boolean {
  return one.kind === other.kind && one.id === other.id;
}

/** A change of this is a navigation. Another tab of one view, or a search in it, is none. */
export function placeOf({ view, id, params }: Route): string {
  return JSON.stringify([view, id, params.get('project')]);
}

/** What the view itself suggests. `task` is the one that it shows, and `hasDraft` says that text waits for it. */
export function targetOfView(
  { view, id, params }: Route,
  task: Task | undefined,
  projects: string[],
  hasDraft: boolean,
): Target {
  if (view === 'conductor') return CONDUCTOR;
  if (view === 'pane') return { kind: 'pane', id };
  if (task?.uid && task.status !== 'done') return { kind: 'pane', id: task.uid };
  if (task && (task.status !== 'done' || hasDraft)) return { kind: 'task', id: task.id };
  const wanted = (task ? task.project : params.get('project'))?.toLowerCase();
  return { kind: 'project', id: projects.find((name) => name.toLowerCase() === wanted) ?? '' };
}

/** Keeps the target steady within one place. It is this tab's alone, and outlives a reload. */
export class TargetKeeper {
  private kept: { place: string; target: Target; isChosen: boolean } | undefined;

  constructor() {
    try {
      this.kept = JSON.parse(sessionStorage.getItem(KEY) ?? 'null') ?? undefined;
    } catch {
      // Where nothing can be stored, a choice lasts as long as the page.
    }
  }

  /** The kept target stands while it has text, or was chosen and still exists. */
  resolve(
    place: string,
    suggested: Target,
    ask: Record<'hasText' | 'exists', (of: Target) => boolean>,
  ): Target {
    const { kept } = this;
    if (kept?.place === place) {
      const { target, isChosen } = kept;
      if (isSameTarget(target, suggested) || ask.hasText(target) || (isChosen && ask.exists(target)))
        return target;
    }
    this.keep(place, suggested, false);
    return suggested;
  }

  keep(place: string, target: Target, isChosen: boolean): void {
    this.kept = { place, target, isChosen };
    try {
      sessionStorage.setItem(KEY, JSON.stringify(this.kept));
    } catch {
      // As above.
    }
  }
}

export const targetKeeper = new TargetKeeper();
