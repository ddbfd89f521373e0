import { realpathSync, statSync } from 'node:fs';
import { Git } from '../changes/git.ts';
import { thisMachine } from '../machines/local.ts';

/** Says in words why tasks cannot be made in this folder, if they cannot. */
export async function repositoryFault(path: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return `There is no folder ${path}.`;
    const { exitCode, stdout, stderr } = await new Git(path, thisMachine(env)).attempt(
      'rev-parse',
      '--show-toplevel',
    );
    if (/not a git repository/.test(stderr))
      return `${path} is not a git repository. Run "git init" there, and make a first commit.`;
    if (exitCode !== 0) return `git cannot work in ${path}: ${stderr.trim()}`;
    if (realpathSync.native(stdout) !== realpathSync.native(path))
      return `${path} is a folder within the git repository ${stdout}. Give that path.`;
    return undefined;
  } catch (error) {
    return `Cannot use ${path}: ${(error as Error).message}`;
  }
}
