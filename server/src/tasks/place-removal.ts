import { existsSync } from 'node:fs';
import type { Git } from '../changes/git.ts';
import { objectId } from '../changes/transfer.ts';
import type { Files } from '../machines/machine.ts';
import { DOCUMENTS } from './documents.ts';
import { branchIn, commitOf, isWithin } from './places.ts';
import type { Branch, Place } from './record.ts';
import { filesAt, gitAt, type Workshop } from './workshop.ts';

/**
 * Removes the worktree unless it holds uncommitted work, and the branch if its base has all of it.
 * Gives what was left, in words. Nothing here is ever forced.
 */
export async function removePlace(shop: Workshop, place: Place, jobId: string): Promise<string | undefined> {
  const { folder, git: branch } = place;
  if (!branch) return removePlainFolder(filesAt(shop, place), folder);
  const isLost = place.state === 'removed';
  if (!existsSync(branch.repository))
    return !isLost && (await filesAt(shop, place).exists(folder))
      ? `The folder ${folder} is kept.`
      : undefined;
  const repository = shop.git(branch.repository);
  const owner = isLost ? undefined : gitAt(shop, place, branch.copy ?? branch.repository);
  const kept = owner && (await removeWorktree(shop, owner, folder, branch, jobId));
  const keptInside = kept || (owner && branch.copy && (await removeCopiedBranch(repository, owner, branch)));
  return keptInside || removeBranch(shop, repository, branch, `${jobId}-branch`);
}

async function removeWorktree(
  { jobs }: Workshop,
  git: Git,
  folder: string,
  { name }: Branch,
  jobId: string,
): Promise<string | undefined> {
  if (!jobs.hasBegun(jobId) && !(await git.machine.files.exists(folder))) {
    await git.ask('worktree', 'remove', '--', folder);
    return undefined;
  }
  const kept = `The worktree ${folder} and the branch ${name} are kept`;
  if (!jobs.hasBegun(jobId) && (await branchIn(git.in(folder))) !== name)
    return `${kept}: the worktree has left its branch.`;
  const argv = ['git', '-c', 'status.showUntrackedFiles=all', 'worktree', 'remove', '--', folder];
  const { isOk, output } = await jobs.run({ id: jobId, argv, at: git });
  if (isOk) return undefined;
  return output.includes('modified or untracked')
    ? `${kept}: they hold work that is not committed.`
    : `${kept}. ${output}`;
}

async function removeCopiedBranch(repository: Git, copy: Git, branch: Branch): Promise<string | undefined> {
  const { name, base } = branch;
  const tip = await commitOf(copy, name);
  if (!tip) return undefined;
  const holders = await Promise.all(
    [base, name].map((holder) => isWithin(repository, objectId(tip), holder)),
  );
  if (holders.includes(true) && (await copy.ask('branch', '-D', '--', name)) !== undefined) return undefined;
  const why = holders.includes(true) ? 'it is checked out' : `${base} lacks its commits`;
  return `The branch ${name} is kept in the workspace ${copy.machine.workspace}: ${why}.`;
}

async function removeBranch(
  { jobs }: Workshop,
  git: Git,
  { name, base }: Branch,
  id: string,
): Promise<string | undefined> {
  const tip = await commitOf(git, name);
  if (!tip) return undefined;
  const isSpare = await isWithin(git, tip, base);
  // `-d` would compare it with the branch that is checked out, which need not be its base.
  const argv = ['git', 'branch', '-D', '--', name];
  if (isSpare && (await jobs.run({ id, argv, at: git })).isOk) return undefined;
  return `The branch ${name} is kept: ${isSpare ? 'it is checked out' : `${base} lacks its commits`}.`;
}

async function removePlainFolder(files: Files, folder: string): Promise<string | undefined> {
  if ((await files.list(folder)).some((name) => name !== DOCUMENTS))
    return `The folder ${folder} is kept: it holds files.`;
  await files.remove(folder);
  return undefined;
}
