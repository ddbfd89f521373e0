import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { readUserFile, writeUserFile } from '../config/user-file.ts';
import { shellWord } from '../sources/tmux/quote.ts';

export const SHELLS = ['bash', 'zsh', 'fish'] as const;
export type ShellName = (typeof SHELLS)[number];

const LINE_END = ' # beckon shim';

export function usersShell(env: NodeJS.ProcessEnv): ShellName | undefined {
  return SHELLS.find((shell) => shell === basename(env.SHELL ?? ''));
}

/** The file that the shell reads in each new tab. On macOS that is a login shell. */
export function startFileOf(shell: ShellName, env: NodeJS.ProcessEnv): string {
  if (shell === 'zsh') return join(env.ZDOTDIR || homedir(), '.zshrc');
  if (shell === 'fish') return join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'fish/config.fish');
  if (process.platform !== 'darwin') return join(homedir(), '.bashrc');
  // bash reads only the first of these that is there.
  const files = ['.bash_profile', '.bash_login', '.profile'].map((name) => join(homedir(), name));
  return files.find((file) => readUserFile(file) !== undefined) ?? join(homedir(), '.bash_profile');
}

export function pathLine(shell: ShellName, folder: string): string {
  if (shell !== 'fish') return `export PATH=${shellWord(folder)}:"$PATH"${LINE_END}`;
  return `set -gx PATH '${folder.replace(/['\\]/g, '\\$&')}' $PATH${LINE_END}`;
}

/** Makes it the file's last line, so that nothing puts another folder before it. Gives whether that was a change. */
export function addPathLine(file: string, line: string): boolean {
  const before = readUserFile(file) ?? '';
  const rest = without(before, line);
  const after = `${rest}${rest === '' || rest.endsWith('\n') ? '' : '\n'}${line}\n`;
  if (after !== before) writeUserFile(file, after);
  return after !== before;
}

export function removePathLine(file: string, line: string): boolean {
  const before = readUserFile(file) ?? '';
  const after = without(before, line);
  if (after !== before) writeUserFile(file, after);
  return after !== before;
}

function without(text: string, line: string): string {
  return text
    .split(/(?<=\n)/)
    .filter((one) => one.trimEnd() !== line)
    .join('');
}
