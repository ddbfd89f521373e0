import { statSync } from 'node:fs';
import { hostname } from 'node:os';
import { isAbsolute } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Opened } from '@beckon/shared/protocol/desk';
import { execa } from 'execa';
import type { RemoteServer } from '../core.ts';
import { repositoryRoot } from '../sources/repository.ts';
import { shellWord } from '../sources/tmux/quote.ts';
import { sshTarget } from './by-hand.ts';

/** In the order of preference. On macOS the command is on PATH only if the user has put it there. */
const EDITORS = [
  { name: 'Cursor', scheme: 'cursor', command: 'cursor', bundle: 'Cursor.app' },
  { name: 'VS Code', scheme: 'vscode', command: 'code', bundle: 'Visual Studio Code.app' },
];

/** A command that has not failed by then is the editor itself. */
const STARTED_AFTER_MS = 3000;

/** Opens the repository that the folder is in. With `host` the person is elsewhere, and gets links. */
export async function openEditor(
  folder: string,
  host: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<Opened> {
  if (!isAbsolute(folder)) return { opened: false, message: 'This session has named no folder.' };
  const root = repositoryRoot(folder);
  if (host !== undefined) {
    return {
      opened: false,
      message: `The repository is on ${host}. An editor on this device opens it over SSH.`,
      links: linksOverSsh(sshTarget(host), root),
      command: `code --remote ${shellWord(`ssh-remote+${sshTarget(host)}`)} ${shellWord(root)}`,
    };
  }

  const isHere = isFolder(root);
  const name = isHere && hasScreen(env) && (await launch(root, env));
  if (name) return { opened: true, message: `Opened in ${name}.` };
  const links = EDITORS.map(({ name, scheme }) => ({
    label: name,
    url: `${scheme}://file${encodePath(root)}`,
  }));
  return {
    opened: false,
    message: isHere ? whyNoEditor(env) : `The relay finds no folder ${root}.`,
    // Through an SSH tunnel, another machine's browser has a loopback address too.
    links: isHere ? [...links, ...linksOverSsh(sshTarget(hostname()), root)] : links,
    command: `code ${shellWord(root)}`,
  };
}

/** An editor reaches a remote source's folder by itself only over plain ssh. */
export function openFarEditor(folder: string, { name, exec }: RemoteServer): Opened {
  const [program, target = '', ...rest] = exec;
  if (program !== 'ssh' || rest.length > 0 || !isAbsolute(folder))
    return { opened: false, message: `Its folder is on "${name}", where the relay cannot start an editor.` };
  return {
    opened: false,
    message: `Its folder is on "${name}". An editor on this device opens it over SSH.`,
    links: linksOverSsh(target, folder),
    command: `code --remote ${shellWord(`ssh-remote+${target}`)} ${shellWord(folder)}`,
  };
}

async function launch(root: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  for (const { name, command, bundle } of EDITORS) {
    const inBundle = `/Applications/${bundle}/Contents/Resources/app/bin/${command}`;
    for (const program of process.platform === 'darwin' ? [command, inBundle] : [command]) {
      // The editor outlives the relay.
      const apart = { detached: true, cleanup: false, stdio: 'ignore' } as const;
      const child = execa(program, [root], { ...apart, env, extendEnv: false, cwd: '/', reject: false });
      child.unref();
      const stillRunning = sleep(STARTED_AFTER_MS, { failed: false }, { ref: false });
      if (!(await Promise.race([child, stillRunning])).failed) return name;
    }
  }
  return undefined;
}

function whyNoEditor(env: NodeJS.ProcessEnv): string {
  return hasScreen(env)
    ? 'The relay could start neither `cursor` nor `code` from its PATH.'
    : 'The relay runs without a desktop, so it cannot start an editor.';
}

/** Without one, the editor's command reports success and shows nothing. */
function hasScreen(env: NodeJS.ProcessEnv): boolean {
  const signs = ['DISPLAY', 'WAYLAND_DISPLAY', 'WSL_DISTRO_NAME', 'VSCODE_IPC_HOOK_CLI'];
  return process.platform === 'darwin' || signs.some((name) => env[name]);
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function linksOverSsh(target: string, root: string): NonNullable<Opened['links']> {
  return EDITORS.map(({ name, scheme }) => ({
    label: `${name} over SSH`,
    url: `${scheme}://vscode-remote/ssh-remote+${target}${encodePath(root)}`,
  }));
}

function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
