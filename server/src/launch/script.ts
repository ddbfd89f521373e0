import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivateFile } from '../config/home.ts';
import { shellWord } from '../sources/tmux/quote.ts';
import type { AgentCommand } from './launchers.ts';

const SCRIPT = 'launch.sh';

export interface ScriptParts {
  readonly cwd: string;
  readonly command: AgentCommand;
  readonly setup?: string;
  /** The relay's own, by which it found the agent. */
  readonly env: { readonly PATH?: string; readonly BECKON_HOME: string };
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
export function writeScript(folder: string, { cwd, command, setup, env }: ScriptParts): void {
  const file = (name: string): string => shellWord(join(folder, name));
  const variables = Object.entries({ ...env, ...command.env }).filter(([, value]) => value !== undefined);
  const noteTree = `git read-tree HEAD && git add --all :/ && git write-tree >${file('tree')}`;
  const lines = [
    `mkdir ${file('started')} || exit`,
    // It may hold a key, and the shell has it open.
    `rm -f ${file(SCRIPT)}`,
    // What it printed before its pane is recorded would be known only by the screen, without its sentinels.
    `n=0; until [ -e ${file('recorded')} ] || [ $((n += 1)) -gt 200 ]; do sleep 0.05; done`,
    // tmux may have been started from a shell that held them.
    ['unset BECKON_TOKEN BECKON_TOKEN_FILE', ...(command.unset ?? [])].join(' '),
    ...variables.map(([name, value]) => `export ${name}=${shellWord(value)}`),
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
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [path, content] of Object.entries(command.files)) writeFileSync(path, content, { mode: 0o600 });
  writePrivateFile(scriptIn(folder), `${lines.join('\n')}\n`);
}

/** Lets the script go on. Without a relay to say so, it does after ten seconds. */
export function noteRecorded(folder: string): void {
  if (existsSync(folder)) writeFileSync(join(folder, 'recorded'), '');
}

export function scriptIn(folder: string): string {
  return join(folder, SCRIPT);
}

export function progressIn(folder: string): Progress {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const tree = has('tree') ? readFileSync(join(folder, 'tree'), 'utf8').trim() : undefined;
  return { hasStarted: has('started'), isSetUp: has('set-up'), tree };
}
