import type { TaskRemoval } from '@beckon/shared/protocol/tasks';
import { requireAction } from './decisions.ts';
import { removePlace } from './place-removal.ts';
import { hasFolder, hasSucceeded, type TaskRecord } from './record.ts';
import type { TaskStore } from './store.ts';
import { stepId, type Workshop } from './workshop.ts';

const MAX_FINISHED = 1000;

/** Forgets the task. Work that is nowhere else stays where it is. */
export async function removeTask(shop: Workshop, task: TaskRecord): Promise<TaskRemoval> {
  const { store, repositories, jobs } = shop;
  requireAction(shop, task, 'delete');
  let kept: string | undefined;
  if (hasFolder(task)) {
    const { place } = task;
    const jobId = stepId(task.id, 'remove');
    kept = await repositories.run(place.git?.repository ?? '', () => removePlace(shop, place, jobId));
    await jobs.removeAllOf(task.id);
  }
  store.together(() => {
    const next = store.later(task.id);
    const later = store.allLater(task.id);
    store.remove(task.id);
    // Those that were to build on it must not start by themselves.
    const isLeftWaiting = (id: string): boolean => next.includes(id) && !hasSucceeded(task);
    for (const id of later) store.update(id, isLeftWaiting(id) ? { isWanted: false } : {});
  });
  return { kept: kept ?? null };
}

/** The oldest go first. One that has a worktree left, or that another comes after, stays. */
export function pruneFinished(store: TaskStore): void {
  const tooMany = store
    .all()
    .filter(({ status }) => status === 'done')
    .slice(0, -MAX_FINISHED);
  for (const task of tooMany) {
    const isNeeded = store.later(task.id).some((id) => store.get(id).status !== 'done');
    if (!isNeeded && !(hasFolder(task) && task.place.git) && store.find(task.id)) store.remove(task.id);
  }
}
