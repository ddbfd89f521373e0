import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';

/** The top folder of the git repository that a folder is in, or else the folder itself. */
export function repositoryRoot(folder: string): string {
  for (let at = folder; isAbsolute(at) && at !== dirname(at); at = dirname(at)) {
    if (existsSync(join(at, '.git'))) return at;
  }
  return folder;
}

/** Outside tmux there are no sessions, so panes are grouped by this. */
export function repositoryName(folder: string): string {
  return basename(repositoryRoot(folder)) || folder;
}
