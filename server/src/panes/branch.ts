import { readFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';

/** At a start every pane asks at once, and many share a folder. */
const underWay = new Map<string, Promise<string | null>>();

/** The branch that is checked out in a folder, or a short commit id. Read from git's files, to start no process. */
export function branchOf(folder: string): Promise<string | null> {
  const branch = underWay.get(folder) ?? findBranch(folder).finally(() => underWay.delete(folder));
  underWay.set(folder, branch);
  return branch;
}

async function findBranch(folder: string): Promise<string | null> {
  if (!isAbsolute(folder)) return null;
  for (let at = folder; ; at = dirname(at)) {
    const head = await headIn(at);
    if (head !== undefined) return branchIn(head);
    if (at === dirname(at)) return null;
  }
}

async function headIn(folder: string): Promise<string | undefined> {
  const dotGit = join(folder, '.git');
  // In a worktree or a submodule, `.git` is a file that names the real folder.
  const link = /^gitdir: (.+)/.exec((await read(dotGit)) ?? '')?.[1];
  return read(join(link === undefined ? dotGit : resolve(folder, link), 'HEAD'));
}

/** From the text of a HEAD file. */
export function branchIn(head: string): string | null {
  const branch = /^ref: refs\/heads\/(\S{1,200})/.exec(head)?.[1];
  // A repository in the reftable format keeps only this stand-in there.
  if (branch === '.invalid') return null;
  return branch ?? /^[0-9a-f]{7}/.exec(head)?.[0] ?? null;
}

function read(path: string): Promise<string | undefined> {
  return readFile(path, 'utf8').catch(() => undefined);
}
