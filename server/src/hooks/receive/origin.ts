import { basename } from 'node:path';
import { isShellCommand } from '../../detect/shapes/shell-prompt.ts';
import { SCRIPT_NAME } from '../places.ts';
import { processInfo } from './processes.ts';

/*
 * A hook's credential is its own process. It names itself and waits for the answer, and the relay asks the
 * system who started it. So there is no token to leak, and no use in naming a pane: TMUX_PANE is inherited
 * by whatever an agent starts, a second agent or a server that outlives the pane among them.
 */

/** An agent starts a hook through a shell or two. */
const MAX_SHELLS = 4;
const SHARED_SERVER = /\bapp-server\b/;

export interface Origin {
  /** The process groups of the hook and its ancestors, up to the program that ran it. */
  readonly groups: readonly number[];
  /** That program is Codex's background server, which serves every pane. */
  readonly isShared: boolean;
}

/** Undefined unless `pid` is a running hook of this agent. */
export async function originOf(pid: number, agent: string): Promise<Origin | undefined> {
  let current = await processInfo(pid);
  if (!current?.commandLine.endsWith(`/${SCRIPT_NAME} ${agent}`)) return undefined;
  const groups = [current.group];
  while (groups.length <= MAX_SHELLS && isShellCommand(basename(current.program))) {
    const parent = await processInfo(current.parent);
    if (!parent) break;
    groups.push(parent.group);
    current = parent;
  }
  return { groups, isShared: agent === 'codex' && SHARED_SERVER.test(current.commandLine) };
}
