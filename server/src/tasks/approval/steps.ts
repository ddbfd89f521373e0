import { existsSync } from 'node:fs';
import type { Outcome } from '@beckon/shared/protocol/tasks';
import { OutOfReach } from '../../machines/machine.ts';
import { removePlace } from '../place-removal.ts';
import { type Approval, ended, type Place, type TaskRecord, withRunEnded } from '../record.ts';
import { closeRuns } from '../runs.ts';
import { filesAt, gitAt, problemOf, type Workshop } from '../workshop.ts';
import { bringCommit } from './bring.ts';
import { commitApproved, refuseOpenConflict } from './commit.ts';
import { cleanCheckout, mergeApproved } from './merge.ts';
import { openPullRequest, pushApproved } from './publish.ts';

type Step = Approval['step'];

const STEPS: Record<Approval['mode'], readonly Step[]> = {
  merge: ['commit', 'merge', 'clean_up'],
  merge_and_push: ['commit', 'merge', 'held', 'push', 'clean_up'],
  push: ['commit', 'held', 'push', 'clean_up'],
  pr: ['commit', 'held', 'push', 'pull_request', 'clean_up'],
};

export function isUnderWay({ approval }: TaskRecord): boolean {
  return approval !== undefined && approval.step !== 'held';
}

/** Takes the approval's step, and notes the next. A step that was begun before is picked up, never repeated. */
export async function takeApprovalStep(shop: Workshop, task: TaskRecord): Promise<void> {
  const { approval, place } = task;
  if (!approval || !place) return;
  if (approval.step === 'clean_up') return cleanUp(shop, task, place, approval);
  try {
    const found = await take(shop, task, place, approval);
    const isMerged = approval.isMerged || approval.step === 'merge';
    const steps = STEPS[approval.mode].filter((step) => step !== 'held' || approval.hold);
    const step = steps[steps.indexOf(approval.step) + 1] ?? 'clean_up';
    shop.store.update(task.id, (now) => ({
      ...found,
      ...(isMerged || step === 'clean_up' ? withRunEnded(now) : {}),
      approval: { ...approval, step, isMerged },
    }));
  } catch (error) {
    shop.stopping.throwIfAborted();
    // After the merge there is no diff to approve again, so the push waits.
    const left = approval.isMerged ? ({ ...approval, step: 'held' } as const) : undefined;
    shop.store.update(task.id, { approval: left, problem: problemOf(error, 'git') });
  }
  shop.jobs.remove(`${approval.id}-${approval.step}`);
}

async function take(
  shop: Workshop,
  task: TaskRecord,
  place: Place,
  approval: Approval,
): Promise<Partial<TaskRecord>> {
  const { git: branch, folder } = place;
  const { commit = '' } = task;
  if (!branch) throw new Error('A task without a project has nothing to commit.');
  const repository = shop.git(branch.repository);
  const isHere = place.workspace === undefined && existsSync(folder);
  const pushing = approval.isMerged || !isHere ? repository : shop.git(folder);
  const alone = <Result>(work: () => Promise<Result>) => shop.repositories.run(branch.repository, work);
  switch (approval.step) {
    case 'commit': {
      const isFresh = STEPS[approval.mode].includes('merge') && !shop.jobs.hasBegun(`${approval.id}-commit`);
      const worktree = gitAt(shop, place);
      await refuseOpenConflict(worktree, task.changes?.base ?? branch.start, approval.tree);
      if (isFresh) await alone(() => cleanCheckout(repository, branch));
      const made = await commitApproved(shop, worktree, branch, approval);
      if (branch.copy) await alone(() => bringCommit(repository, worktree, task, branch, made));
      return { commit: made };
    }
    case 'merge':
      await alone(() => mergeApproved(shop, branch, approval, commit));
      return {};
    case 'push':
      await pushApproved(shop, pushing, branch, approval, commit);
      return {};
    default:
      return { pullRequest: await openPullRequest(shop, pushing, branch, approval) };
  }
}

async function cleanUp(shop: Workshop, task: TaskRecord, place: Place, approval: Approval): Promise<void> {
  const { isMerged, id } = approval;
  await closeRuns(shop, task);
  const kept = await shop.repositories
    .run(place.git?.repository ?? '', () => removePlace(shop, place, `${id}-remove`))
    .catch((error: Error) => {
      if (error instanceof OutOfReach) throw error;
      return `The worktree ${place.folder} is kept. ${error.message}`;
    });
  shop.stopping.throwIfAborted();
  const isGone = place.state === 'removed' || !(await filesAt(shop, place).exists(place.folder));
  // A branch that was only pushed is meant to stay.
  const problem = kept && (isMerged || !isGone) ? ({ kind: 'kept', message: kept } as const) : undefined;
  shop.store.update(task.id, (now) => ({
    ...ended(now, outcomeOf(approval), problem),
    place: isGone ? { ...place, state: 'removed' } : place,
  }));
}

function outcomeOf({ mode, isMerged, isEmpty }: Approval): Outcome {
  if (isEmpty) return 'accepted';
  if (isMerged) return 'merged';
  return mode === 'pr' ? 'pull_request' : 'pushed';
}
