import type { Git } from '../../changes/git.ts';
import { bringWork } from '../copy.ts';
import { commitOf } from '../places.ts';
import type { Branch, TaskRecord } from '../record.ts';
import { Stopped } from '../workshop.ts';

/**
 * Takes the approved commit out of its workspace, onto the task's branch here. The git inside may lie, so it is
 * checked again: with other files, or another base to compare with, a merge would not do what the diff showed.
 */
export async function bringCommit(
  repository: Git,
  worktree: Git,
  { approval, changes, commit: earlier }: TaskRecord,
  { name, base, start }: Branch,
  commit: string,
): Promise<void> {
  await bringWork(repository, worktree, { commits: [commit] }, [changes?.base ?? start]);
  const tree = await repository.run('rev-parse', `${commit}^{tree}`);
  const shared = await repository.ask('merge-base', `refs/heads/${base}`, commit);
  if (tree !== approval?.tree || (shared ?? start) !== changes?.base)
    throw new Stopped(
      'changed',
      'The commit is not what the diff showed. Look at the new diff, and approve that.',
    );

  const tip = await commitOf(repository, name);
  if (tip === commit) return;
  const isWithinIt = async (): Promise<boolean> =>
    (await repository.ask('merge-base', '--is-ancestor', `refs/heads/${name}`, commit)) !== undefined;
  if (tip && tip !== earlier && !(await isWithinIt())) {
    const cause = `The branch ${name} in ${repository.cwd} has commits that the workspace lacks.`;
    throw new Stopped('git', `${cause} Rename it there, then approve again.`);
  }
  await repository.run('branch', '--force', '--no-track', '--', name, commit);
}
