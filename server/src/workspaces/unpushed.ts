import type { Unpushed } from '@beckon/shared/protocol/workspaces';
import { Git } from '../changes/git.ts';
import { objectId } from '../changes/transfer.ts';
import { printable } from '../cli/output.ts';
import type { RelayParts } from '../cli/relay-parts.ts';
import { thisMachine } from '../machines/local.ts';
import type { Machine } from '../machines/machine.ts';
import { copyPath } from '../tasks/copy.ts';
import type { Room } from './api.ts';

const MAX_LISTED = 50;
const MAX_LINE_LENGTH = 300;

/** Hidden folders hold the agents' own caches, which have repositories too. */
const SURVEY = `{
    find . -maxdepth 5 -name node_modules -prune -o -name .git -prune -print -o -name '.?*' -prune
    ls -d .beckon/worktrees/*/*/.git .beckon/repositories/*.git/.
  } 2>/dev/null | while IFS= read -r link; do (
    cd "\${link%/*}" || exit
    report() { [ "$2" = 0 ] || printf '%s\\t%s\\t%s\\t%s\\t%s\\n' "$1" "$2" "$3" "$4" "$PWD"; }
    ahead() { git rev-list --count "$1" --not --remotes --glob=refs/beckon/sent $2; }
    if [ "$(git rev-parse --is-bare-repository)" != true ]; then
      files=$(git status --porcelain --untracked-files=all) || report unreadable 1
      report files "$(printf %s "$files" | grep -c '')"
      git symbolic-ref -q HEAD >/dev/null || report commits "$(ahead HEAD --branches)" "" "no branch"
    fi
    [ -f .git ] && exit
    git for-each-ref --format='%(objectname) %(refname:short)' refs/heads | while read -r tip branch; do
      report commits "$(ahead "$tip")" "$tip" "$branch"
    done
    report stashes "$(git rev-list --walk-reflogs --count refs/stash -- 2>/dev/null || echo 0)"
  ) </dev/null; done; true`;

interface Finding {
  readonly kind: string;
  readonly count: number;
  readonly tip: string;
  readonly branch: string;
  readonly folder: string;
}

/** What would be lost with a workspace. Its git runs inside. */
export async function findUnpushed(parts: RelayParts, room: Room, machine: Machine): Promise<Unpushed> {
  const tasks = parts.tasks
    .list()
    .filter(({ workspace, status }) => workspace === room.name && status !== 'done')
    .map(({ id, title }) => `${id} is not finished: ${title}`);
  if (!room.isRunning)
    return { work: tasks, unchecked: 'It does not run, so its repositories could not be looked at.' };
  const lines = (await new Git(machine.home, machine).script(SURVEY)).split('\n').filter(Boolean);
  const work = [...tasks];
  for (const finding of lines.slice(0, MAX_LISTED).map(readFinding)) {
    if (!(await hasLeft(parts, machine, finding))) work.push(inWords(finding, machine));
  }
  if (lines.length > MAX_LISTED) work.push(`${lines.length - MAX_LISTED} more of the kind`);
  return { work, unchecked: null };
}

function readFinding(line: string): Finding {
  const [kind = '', count, tip = '', branch = '', folder = ''] = line.split('\t');
  return { kind, count: Number(count), tip, branch, folder };
}

/** An approval brings commits into the project's own repository. */
async function hasLeft(
  { projects, env }: RelayParts,
  machine: Machine,
  { tip, folder }: Finding,
): Promise<boolean> {
  const project = projects.list().find((one) => copyPath(machine, one) === folder);
  if (!project || !tip) return false;
  const holders = ['for-each-ref', '--count=1', '--contains', objectId(tip), 'refs/heads', 'refs/remotes'];
  return Boolean(await new Git(project.path, thisMachine(env)).ask(...holders));
}

function inWords({ kind, count, branch, folder }: Finding, { home }: Machine): string {
  const some = (one: string, several: string): string => `${count} ${count === 1 ? one : several}`;
  const whats: Record<string, string> = {
    files: `${some('file', 'files')} not committed`,
    commits: `${some('commit', 'commits')} on ${branch} not pushed`,
    stashes: some('stash', 'stashes'),
  };
  const what = Object.hasOwn(whats, kind) ? whats[kind] : 'A repository that git cannot read';
  return printable(`${what} in ${folder.replace(home, '~')}`).slice(0, MAX_LINE_LENGTH);
}
