import { join } from 'node:path';
import type { Files } from '../machines/machine.ts';
import { shellWord } from '../sources/tmux/quote.ts';
import type { AgentCommand } from './launchers.ts';

const SCRIPT = 'launch.sh';
const TREE_ID_BYTES = 64;

export interface ScriptParts {
  readonly cwd: string;
  readonly command: AgentCommand;
  readonly setup?: string;
  /** By these the relay found the agent, and the agent finds the relay. */
  readonly env: NodeJS.ProcessEnv;
}

/** How far a script has come. `tree` is what the set-up command left of the files. */
export interface Progress {
  readonly hasStarted: boolean;
  readonly isSetUp: boolean;
  readonly tree?: string;
}

/**
 * Writes what a pane runs: tmux takes only 16 kB of command, and would read a `;` or `#` in it.
 * The script runs once however often it is started, and leaves marks of how far it came.
 */
export async function writeScript(
  files: Files,
  folder: string,
  { cwd, command, setup, env }: ScriptParts,
): Promise<void> {
  const file = (name: string): string => shellWord(join(folder, name));
  const variables = Object.entries({ ...env, ...command.env });
  const noteTree = `git read-tree HEAD && git add --all :/ && git write-tree >${file('tree')}`;
  const lines = [
    `mkdir ${file('started')} || exit`,
    // It may hold a key, and the shell has it open.
    `rm -f ${file(SCRIPT)}`,
    // What it printed before its pane is recorded would be known only by the screen, without its sentinels.
    `n=0; until [ -e ${file('recorded')} ] || [ $((n += 1)) -gt 200 ]; do sleep 0.05; done`,
    // tmux may have been started from a shell that held them.
    ['unset BECKON_TOKEN BECKON_TOKEN_FILE', ...(command.unset ?? [])].join(' '),
    ...variables.flatMap(([name, value]) =>
      value === undefined ? [] : `export ${name}=${shellWord(value)}`,
    ),
    `cd ${shellWord(cwd)} || exit`,
    ...(setup
      ? [
          `sh -c ${shellWord(setup)} || exit`,
          `(export GIT_INDEX_FILE=${file('index')}; ${noteTree}) 2>/dev/null`,
        ]
      : []),
    `: >${file('set-up')}`,
    `exec ${command.argv.map(shellWord).join(' ')}`,
  ];
  const contents = { ...command.files, [scriptIn(folder)]: `${lines.join('\n')}\n` };
  await Promise.all(Object.entries(contents).map(([path, content]) => files.write(path, content)));
}

/** Lets the script go on. Without a relay to say so, it does after ten seconds. */
export async function noteRecorded(files: Files, folder: string): Promise<void> {
  if (await files.exists(folder)) await files.makeFolder(join(folder, 'recorded'));
}

export function scriptIn(folder: string): string {
  return join(folder, SCRIPT);
}

export async function progressIn(files: Files, folder: string): Promise<Progress> {
  const marks = await files.list(folder);
  const tree = marks.includes('tree') ? await files.read(join(folder, 'tree'), TREE_ID_BYTES) : undefined;
  return {
    hasStarted: marks.includes('started'),
    isSetUp: marks.includes('set-up'),
    tree: tree?.toString().trim(),
  };
}
