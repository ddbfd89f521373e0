import type { Git } from '../../changes/git.ts';
import { branchIn } from '../places.ts';
import type { Approval, Branch } from '../record.ts';
import { Stopped, type Workshop } from '../workshop.ts';

const MARKER = '^<<<<<<< ';

/** From an index of its own, so that it holds the approved files whatever has happened to the worktree since. */
const COMMIT = `tree=$1; shift
  (export GIT_INDEX_FILE="$BECKON_JOB/index"
   git read-tree "$tree" && git commit --quiet --cleanup=whitespace --file "$BECKON_JOB/message" "$@") &&
  git reset --quiet`;

/** Gives the commit that holds exactly the approved files. */
export async function commitApproved(
  shop: Workshop,
  git: Git,
  branch: Branch,
  approval: Approval,
): Promise<string> {
  const id = `${approval.id}-commit`;
  const flags = shop.jobs.hasBegun(id) ? [] : await flagsFor(git, branch, approval);
  if (flags) {
    const argv = ['sh', '-c', COMMIT, 'sh', approval.tree, ...flags];
    const files = { message: approval.message };
    const { isOk, output } = await shop.jobs.run({ id, argv, files, at: git });
    if (!isOk) throw refusal(output);
  }
  const commit = await git.run('rev-parse', 'HEAD');
  if ((await git.run('rev-parse', `${commit}^{tree}`)) === approval.tree) return commit;
  const message = 'A hook changed the files as they were committed. Look at the new diff, and approve that.';
  throw new Stopped('changed', message);
}

/** Conflict markers count only after a merge in the worktree: a file may also be about them. */
export async function refuseOpenConflict(git: Git, base: string, tree: string): Promise<void> {
  const signs = await Promise.all([
    git.run('ls-files', '--unmerged'),
    git.ask('rev-parse', '-q', '--verify', 'MERGE_HEAD'),
    git.run('rev-list', '--merges', '-1', `${base}..HEAD`, '--'),
  ]);
  if (!signs.some(Boolean)) return;
  const marked = ['diff-tree', '-r', '--name-only', '--diff-filter=d', `-G${MARKER}`];
  const touched = (await git.run(...marked, '-z', base, tree)).split('\0').filter(Boolean);
  const search = ['-c', 'core.quotePath=false', '--literal-pathspecs', 'grep', '-lE', MARKER, tree, '--'];
  const files = touched.length > 0 && (await git.ask(...search, ...touched));
  if (!files) return;
  const message =
    'A conflict is not resolved yet: these files hold its markers. Have the agent finish the merge.';
  throw new Stopped('conflict', message, files.replaceAll(`${tree}:`, ''));
}

/** The message of the commit that holds these files already, as the agent or an earlier approval made it. */
export async function committedMessage(git: Git, tree: string): Promise<string | undefined> {
  const [head, merging] = await Promise.all([
    git.run('log', '-1', '--no-show-signature', '--format=%T%n%B', 'HEAD', '--'),
    git.ask('rev-parse', '-q', '--verify', 'MERGE_HEAD'),
  ]);
  return head.startsWith(`${tree}\n`) && !merging ? head.slice(tree.length).trim() : undefined;
}

/** Undefined if there is nothing to do. */
async function flagsFor(
  git: Git,
  branch: Branch,
  { tree, message }: Approval,
): Promise<string[] | undefined> {
  if ((await branchIn(git)) !== branch.name)
    throw new Stopped(
      'git',
      `${git.cwd} is no longer on ${branch.name}. Switch it back, then approve again.`,
    );
  const committed = await committedMessage(git, tree);
  if (committed === undefined) return [];
  // A hook may have added lines to it.
  if (tidy(committed).startsWith(tidy(message))) return undefined;
  const holders = await git.run('for-each-ref', '--contains', 'HEAD', '--format=%(refname)');
  // A commit that has been pushed or forked keeps its message.
  return holders === `refs/heads/${branch.name}` ? ['--amend'] : undefined;
}

function tidy(message: string): string {
  return message.replace(/\s+/g, ' ').trim();
}

function refusal(output: string): Stopped {
  if (/tell me who you are|identity unknown|empty ident/i.test(output)) {
    const advice = 'Set user.name and user.email with `git config --global`, then approve again.';
    return new Stopped('git', `git does not know who commits. ${advice}`, output);
  }
  const advice = 'Nothing was committed. Mend the cause or send it back to the agent, then approve again.';
  return new Stopped('hook', `A hook, or git itself, refused the commit. ${advice}`, output);
}
