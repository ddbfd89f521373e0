import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Git } from '../../changes/git.ts';
import { commitOf, isWithin } from '../places.ts';
import type { Approval, Branch } from '../record.ts';
import { cut } from '../wording.ts';
import { Stopped, type Workshop } from '../workshop.ts';

const MAX_LISTED = 2000;
const UNFINISHED = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

/** It takes back its own merge and no other, also if the relay has died by then. */
const MERGE = `[ "$(git symbolic-ref -q HEAD)" = "$3" ] || { echo 'The checkout has left the branch.'; exit 1; }
  git merge --quiet --commit --no-squash --no-edit --no-overwrite-ignore -m "$2" "$1" && exit
  [ "$(git rev-parse -q --verify MERGE_HEAD)" = "$1" ] && git merge --abort
  exit 1`;

/** Throws unless the folder that has the base checked out is free of work. Gives that folder, if there is one. */
export async function cleanCheckout(git: Git, { base }: Branch): Promise<string | undefined> {
  const worktrees = (await git.run('worktree', 'list', '--porcelain'))
    .split('\n\n')
    .map((one) => one.split('\n'));
  const folders = (lines: string[][]): string[] =>
    lines.map(([first = '']) => first.slice('worktree '.length)).filter(existsSync);
  const [folder] = folders(worktrees.filter((lines) => lines.includes(`branch refs/heads/${base}`)));
  // During a rebase git calls its checkout detached.
  for (const other of folder ? [] : folders(worktrees.filter((lines) => lines.includes('detached')))) {
    if (await has(git.in(other), ['rebase-merge', 'rebase-apply'])) throw unfinished(other);
  }
  if (!folder) return undefined;
  const checkout = git.in(folder);
  if (await has(checkout, UNFINISHED)) throw unfinished(folder);
  const status = await checkout.run(
    '-c',
    'core.quotePath=false',
    'status',
    '--porcelain',
    '--untracked-files=no',
  );
  if (status === '') return folder;
  const message = `${folder} has uncommitted changes on ${base}. Commit or stash them there, then approve again.`;
  throw new Stopped('dirty_checkout', message, cut(status, MAX_LISTED));
}

export async function mergeApproved(
  shop: Workshop,
  branch: Branch,
  approval: Approval,
  commit: string,
): Promise<void> {
  const git = shop.git(branch.repository);
  const id = `${approval.id}-merge`;
  const title = `Merge branch '${branch.name}'`;
  let folder = branch.repository;
  if (!shop.jobs.hasBegun(id)) {
    if (await isWithin(git, commit, branch.base)) return;
    const tip = await commitOf(git, branch.base);
    if (!tip)
      throw new Stopped('git', `The branch ${branch.base} has gone. Bring it back, then approve again.`);
    const checkout = await cleanCheckout(git, branch);
    const tree = await trialMerge(git, branch, tip, commit);
    if (!checkout) return mergeUnseen(git, branch, { tip, commit, tree, title });
    folder = checkout;
  }
  const argv = ['sh', '-c', MERGE, 'sh', commit, title, `refs/heads/${branch.base}`];
  const { output } = await shop.jobs.run({ id, argv, at: git.in(folder) });
  if (!(await isWithin(git, commit, branch.base))) throw refusal(branch, output);
}

/** Finds a conflict without touching a file. Gives the merged tree, or nothing before git 2.38. */
async function trialMerge(
  git: Git,
  branch: Branch,
  tip: string,
  commit: string,
): Promise<string | undefined> {
  const flags = ['--write-tree', '--name-only', '--no-messages', '-z'];
  const { exitCode, stdout } = await git.attempt('merge-tree', ...flags, tip, commit);
  const [tree, ...paths] = stdout.split('\0');
  if (exitCode === 1 && tree) throw conflict(branch, cut(paths.join('\n').trim(), MAX_LISTED));
  return exitCode === 0 ? tree : undefined;
}

/** A base that is checked out nowhere only has to be moved. */
async function mergeUnseen(
  git: Git,
  { base }: Branch,
  { tip, commit, tree, title }: { tip: string; commit: string; tree: string | undefined; title: string },
): Promise<void> {
  let merged = commit;
  if ((await git.ask('merge-base', '--is-ancestor', tip, commit)) === undefined) {
    if (!tree)
      throw new Stopped('git', `This git merges only in a checkout. Check out ${base}, then approve again.`);
    merged = await git.run('commit-tree', '-p', tip, '-p', commit, '-m', title, tree);
  }
  await git.run('update-ref', '-m', title, `refs/heads/${base}`, merged, tip);
}

async function has(git: Git, names: readonly string[]): Promise<boolean> {
  const paths = await git.run('rev-parse', ...names.flatMap((name) => ['--git-path', name]));
  return paths.split('\n').some((path) => existsSync(resolve(git.cwd, path)));
}

function unfinished(folder: string): Stopped {
  const message = `A merge or rebase is under way in ${folder}. Finish it there, then approve again.`;
  return new Stopped('dirty_checkout', message);
}

function conflict({ base, name }: Branch, files: string): Stopped {
  const advice = `Have the agent merge ${base} into ${name} and resolve it, then approve again.`;
  return new Stopped('conflict', `The change conflicts with ${base}, which is untouched. ${advice}`, files);
}

function refusal(branch: Branch, output: string): Stopped {
  if (output.includes('CONFLICT')) return conflict(branch, output);
  if (output.includes('would be overwritten')) {
    const message =
      'The merge would overwrite files in the main checkout. Move them away, then approve again.';
    return new Stopped('dirty_checkout', message, output);
  }
  const advice = `${branch.base} is untouched. Mend the cause, then approve again.`;
  return new Stopped('hook', `A hook, or git itself, refused the merge. ${advice}`, output);
}
