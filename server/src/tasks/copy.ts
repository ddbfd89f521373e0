import { join } from 'node:path';
import type { Project } from '@beckon/shared/protocol/projects';
import type { Git } from '../changes/git.ts';
import { bringObjects, objectId, sendObjects } from '../changes/transfer.ts';
import type { Machine } from '../machines/machine.ts';

// A workspace has a bare copy of the project's repository, from which its worktrees are made. Only objects
// cross between the two, so the hooks and settings that an agent writes there never run here.

/** The commit of each base that was last sent in. */
const SENT = 'refs/beckon/sent';
const MAX_KNOWN = 50;
const MAX_SHALLOW_BYTES = 1024 * 1024;

const MAKE = `[ -e "$1/HEAD" ] || git init --quiet --bare --object-format="$2" "$1" || exit
  cd "$1" && shift 2
  while [ $# -gt 0 ]; do git config "$1" "$2" || exit; shift 2; done`;

/** An agent may have commits of its own on the base, and those stay. */
const MOVE_BASE = `sent=$(git rev-parse -q --verify "${SENT}/$1"); now=$(git rev-parse -q --verify "refs/heads/$1")
  if [ -z "$now" ] || [ "$now" = "$sent" ]; then git update-ref "refs/heads/$1" "$2" || exit; fi
  git update-ref "${SENT}/$1" "$2"`;

export function copiesFolder({ stateFolder }: Machine): string {
  return join(stateFolder, 'repositories');
}

export function copyPath(machine: Machine, { name }: Project): string {
  return join(copiesFolder(machine), `${name}.git`);
}

/** Makes the copy, unless it is there, and gives it the user's name for commits and the remote's address. */
export async function prepareCopy(repository: Git, copy: Git, { remote }: Project): Promise<void> {
  const names = ['user.name', 'user.email', `remote.${remote}.url`];
  const [name, email, url] = await Promise.all(names.map((key) => repository.ask('config', '--get', key)));
  const fetch = `+refs/heads/*:refs/remotes/${remote}/*`;
  const settings = [
    name ? ['user.name', name] : [],
    email ? ['user.email', email] : [],
    url && !holdsLogin(url) ? [`remote.${remote}.url`, url, `remote.${remote}.fetch`, fetch] : [],
  ];
  const format = await repository.run('rev-parse', '--show-object-format');
  await copy.in('/').script(MAKE, [copy.cwd, format, ...settings.flat()]);

  const shallow = await repository.run('rev-parse', '--path-format=absolute', '--git-path', 'shallow');
  const cutOffs = await repository.machine.files.read(shallow, MAX_SHALLOW_BYTES);
  if (cutOffs) await copy.machine.files.write(join(copy.cwd, 'shallow'), cutOffs.toString());
}

/** Brings the copy's base up to `tip`. `also` are further commits and trees that it needs. */
export async function sendBase(
  repository: Git,
  copy: Git,
  { base, tip }: { base: string; tip: string },
  also: readonly string[] = [],
): Promise<void> {
  const sent = await copy.run('for-each-ref', `--count=${MAX_KNOWN}`, '--format=%(objectname)', SENT);
  const known = sent.split('\n').filter(Boolean);
  const wanted = [tip, ...also].filter((id) => !known.includes(id));
  if (wanted.length > 0) await sendObjects({ from: repository, to: copy, wanted, known });
  await copy.script(MOVE_BASE, [base, tip]);
}

export async function lastSent(copy: Git, base: string): Promise<string | undefined> {
  return copy.ask('rev-parse', '-q', '--verify', `${SENT}/${base}`);
}

/** Takes a tree and commits out of the workspace, so that what is shown and merged is read on this machine. */
export async function bringWork(
  repository: Git,
  copy: Git,
  { tree, commits }: { tree?: string; commits: readonly string[] },
  known: readonly string[],
): Promise<void> {
  const kinds = [...(tree ? [[tree, 'tree']] : []), ...commits.map((commit) => [commit, 'commit'])];
  await bringObjects({ from: copy, to: repository, wanted: kinds.map(([id]) => objectId(id)), known });
  for (const [id = '', kind] of kinds) {
    if ((await repository.run('cat-file', '-t', id)) !== kind) throw new Error(`${id} is not a ${kind}.`);
  }
}

/** A token can stand where the user's name does. */
function holdsLogin(url: string): boolean {
  return /^https?:\/\/[^/]*@/i.test(url) || /^\w+:\/\/[^/]*:[^/]*@/.test(url);
}
