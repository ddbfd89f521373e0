import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { shellWord } from '../../sources/tmux/quote.ts';
import { EVENTS, type HookedAgent } from '../events.ts';
import { SCRIPT_NAME, scriptPath, socketPath } from '../places.ts';
import plugin from './opencode-plugin.js?raw';
import { type Handler, withHooks, withoutHooks } from './settings-hooks.ts';

/** The script gives up after one second. This is for a machine that has all but stopped. */
const TIMEOUT_SECONDS = 5;

/** The file through which one agent takes hooks. A text that is undefined stands for no file. */
export interface Target {
  readonly agent: HookedAgent;
  readonly path: string;
  /** The agent is on this machine, or has been. */
  readonly isFound: boolean;
  /** What the user should know after installing. */
  readonly advice?: string;
  add(text: string | undefined): string;
  takeOut(text: string | undefined): string | undefined;
}

export function targetOf(agent: HookedAgent, home: string, env: NodeJS.ProcessEnv): Target {
  const user = env.HOME || homedir();
  const place = (folder: string, file: string) => ({
    agent,
    path: resolve(folder, file),
    isFound: existsSync(folder) || isOnPath(agent, env),
  });
  switch (agent) {
    case 'claude':
      return {
        ...place(env.CLAUDE_CONFIG_DIR || join(user, '.claude'), 'settings.json'),
        ...inSettings(agent, home, { timeout: TIMEOUT_SECONDS }),
      };
    case 'codex':
      return {
        ...place(env.CODEX_HOME || join(user, '.codex'), 'hooks.json'),
        ...inSettings(agent, home, { timeout: TIMEOUT_SECONDS }),
        advice: 'At its next start Codex asks whether to trust them.',
      };
    case 'gemini':
      return {
        ...place(join(env.GEMINI_CLI_HOME || user, '.gemini'), 'settings.json'),
        ...inSettings(agent, home, { timeout: TIMEOUT_SECONDS * 1000, name: 'beckon' }),
      };
    case 'opencode':
      return {
        ...place(join(env.XDG_CONFIG_HOME || join(user, '.config'), 'opencode'), 'plugins/beckon.js'),
        ...asPlugin(home),
        advice: 'With its first plugin OpenCode downloads a package, so be online at its next start.',
      };
  }
}

export function isOnPath(program: string, env: NodeJS.ProcessEnv): boolean {
  return (env.PATH ?? '').split(delimiter).some((folder) => folder && existsSync(join(folder, program)));
}

type Edits = Pick<Target, 'add' | 'takeOut'>;

function inSettings(agent: HookedAgent, home: string, more: Pick<Handler, 'timeout' | 'name'>): Edits {
  // Silent even once the state folder is gone.
  const command = `sh ${shellWord(scriptPath(home))} ${agent} 2>/dev/null || true`;
  return {
    add: (text = '') => withHooks(text, Object.keys(EVENTS[agent]), { type: 'command', command, ...more }),
    takeOut: (text) => text && withoutHooks(text),
  };
}

function asPlugin(home: string): Edits {
  const code = plugin
    .replace("'{script}'", () => JSON.stringify(scriptPath(home)))
    .replace("'{socket}'", () => JSON.stringify(socketPath(home)));
  return {
    add(text) {
      if (text && !text.includes(SCRIPT_NAME)) throw new Error("this file is not Beckon's. Rename it");
      return code;
    },
    takeOut: (text) => (text?.includes(SCRIPT_NAME) ? undefined : text),
  };
}
