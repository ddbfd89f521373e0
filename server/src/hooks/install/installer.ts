import { mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AgentHooks } from '@beckon/shared/protocol/hooks';
import { prepareHome, writePrivateFile } from '../../config/home.ts';
import { readUserFile, writeUserFile } from '../../config/user-file.ts';
import { HOOKED_AGENTS, type HookedAgent } from '../events.ts';
import { hooksFolder, scriptPath } from '../places.ts';
import script from './beckon-hook.sh?raw';
import { type Target, targetOf } from './targets.ts';

/** A text that is undefined stands for no file. */
export interface Change {
  readonly target: Target;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

/** What taking the hooks out of a file cannot tell: that there was none, or that it had an empty list. */
interface Original {
  readonly path: string;
  readonly text?: string;
  readonly madeFolder?: string;
}

/** Plans and makes the changes to the agents' files. What cannot be done throws. */
export class Installer {
  readonly #home: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(home: string, env: NodeJS.ProcessEnv) {
    this.#home = home;
    this.#env = env;
  }

  target(agent: HookedAgent): Target {
    return targetOf(agent, this.#home, this.#env);
  }

  status(agent: HookedAgent): AgentHooks {
    const target = this.target(agent);
    const { path } = target;
    try {
      const { before, after } = this.planInstall(target);
      if (target.takeOut(before) === before)
        return { agent, path, state: target.isFound ? 'not_installed' : 'no_agent' };
      const isCurrent = after === before && readUserFile(scriptPath(this.#home)) === script;
      return { agent, path, state: isCurrent ? 'installed' : 'outdated' };
    } catch (error) {
      return { agent, path, state: 'unreadable', message: (error as Error).message };
    }
  }

  planInstall(target: Target): Change {
    const before = readUserFile(target.path);
    return { target, before, after: target.add(before) };
  }

  planRemoval(target: Target): Change {
    const before = readUserFile(target.path);
    return { target, before, after: this.#withoutHooks(target, before) };
  }

  install({ target, before, after }: Change): void {
    prepareHome(this.#home);
    mkdirSync(hooksFolder(this.#home), { recursive: true });
    writePrivateFile(scriptPath(this.#home), script);
    if (after === before) return;
    const text = this.#withoutHooks(target, before);
    const madeFolder = write({ target, before, after }) ?? this.#original(target)?.madeFolder;
    const original: Original = { path: target.path, text, madeFolder };
    writePrivateFile(this.#originalPath(target), JSON.stringify(original));
  }

  remove(change: Change): void {
    const { target, before, after } = change;
    const { madeFolder } = this.#original(target) ?? {};
    if (after !== before) write(change);
    if (madeFolder) removeEmptyFolders(dirname(target.path), madeFolder);
    rmSync(this.#originalPath(target), { force: true });
    const isUnused = (agent: HookedAgent) => ['not_installed', 'no_agent'].includes(this.status(agent).state);
    if (HOOKED_AGENTS.every(isUnused)) rmSync(hooksFolder(this.#home), { recursive: true, force: true });
  }

  /** The file as it was, unless it has been edited since. Then the edits stay. */
  #withoutHooks(target: Target, text: string | undefined): string | undefined {
    const rest = target.takeOut(text);
    const original = rest === text ? undefined : this.#original(target);
    return original && target.takeOut(target.add(original.text)) === rest ? original.text : rest;
  }

  #original(target: Target): Original | undefined {
    try {
      const original: Original = JSON.parse(readUserFile(this.#originalPath(target)) ?? '');
      return original.path === target.path ? original : undefined;
    } catch {
      return undefined;
    }
  }

  #originalPath({ agent }: Target): string {
    return join(hooksFolder(this.#home), `${agent}.original.json`);
  }
}

function write({ target, before, after }: Change): string | undefined {
  // Agents write their own settings, and the user may have taken a while to agree.
  if (readUserFile(target.path) !== before) throw new Error('it has just changed. Run the command again');
  return writeUserFile(target.path, after);
}

function removeEmptyFolders(deepest: string, top: string): void {
  try {
    for (let folder = deepest; folder.startsWith(top); folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // It holds something else by now.
  }
}
