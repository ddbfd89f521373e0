import type { Git } from '../../changes/git.ts';
import type { Approval, Branch } from '../record.ts';
import { Stopped, type Workshop } from '../workshop.ts';

const PULL_REQUEST = 'exec gh pr create --head="$1" --base="$2" --title="$3" --body-file="$BECKON_JOB/body"';

/** Pushes the approved commit and not the branch, which may have moved. Never with force. */
export async function pushApproved(
  shop: Workshop,
  git: Git,
  branch: Branch,
  approval: Approval,
  commit: string,
): Promise<void> {
  const { id, remote, isMerged } = approval;
  const target = `refs/heads/${isMerged ? branch.base : branch.name}`;
  const argv = ['git', 'push', '--', remote, `${isMerged ? target : commit}:${target}`];
  const { isOk, output } = await shop.jobs.run({ id: `${id}-push`, argv, at: git });
  if (isOk) return;
  const isBehind = /non-fast-forward|fetch first/.test(output);
  const remedy = isBehind
    ? `${remote} has commits that are not here. Pull them in ${git.cwd}`
    : 'Mend what git names below';
  const safe = isMerged
    ? `The change is merged into ${branch.base} here.`
    : `The commit is safe on ${branch.name}.`;
  const again = isMerged ? 'push again' : 'approve again';
  throw new Stopped('push', `The push was refused. ${safe} ${remedy}, then ${again}.`, output);
}

/** Gives its address. One that is open for the branch already is taken as it is. */
export async function openPullRequest(
  shop: Workshop,
  git: Git,
  branch: Branch,
  { id, message }: Approval,
): Promise<string | undefined> {
  const [title = '', ...body] = message.trim().split('\n');
  const argv = ['sh', '-c', PULL_REQUEST, 'sh', branch.name, branch.base, title];
  const at = git.with({ GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1' });
  const files = { body: body.join('\n').trim() };
  const { isOk, output } = await shop.jobs.run({ id: `${id}-pull_request`, argv, files, at });
  const address = output.match(/^https?:\/\/\S+$/gm)?.at(-1);
  if (isOk || (address && output.includes('already exists'))) return address;
  const remedy = /gh: (command )?not found/.test(output)
    ? 'Install gh and sign in'
    : 'Mend what gh names below';
  const pushed = `${branch.name} is pushed, but no pull request was opened.`;
  throw new Stopped('pull_request', `${pushed} ${remedy}, then approve again.`, output);
}
