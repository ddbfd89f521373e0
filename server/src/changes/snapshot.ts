import { createHash } from 'node:crypto';
import type { Git } from './git.ts';

/** The copy keeps its time, by which git knows the files that may have changed as it was written. */
const SNAPSHOT = `index=$(git rev-parse --git-path index) && aside=$(mktemp -d) || exit
  trap 'rm -rf "$aside"' EXIT
  [ ! -e "$index" ] || cp -p "$index" "$aside/index" || exit
  export GIT_INDEX_FILE="$aside/index"
  git add --all -- :/ && git write-tree`;

/** Two states of a repository's files. Each is the id of a tree or a commit. */
export interface Comparison {
  readonly base: string;
  readonly tree: string;
}

export function diffIdOf({ base, tree }: Comparison): string {
  return createHash('sha256').update(`${base} ${tree}`).digest('hex').slice(0, 24);
}

/** Stores the working files as a tree, new ones too, and gives its id. The index is left alone. */
export function snapshotTree(git: Git): Promise<string> {
  return git.script(SNAPSHOT);
}
