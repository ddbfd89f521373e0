import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivateFile } from '../config/home.ts';
import type { CoreOptions } from '../core.ts';

/** Tells the shims in which tmux servers to step aside. It stays when the relay stops, as their panes stay watched. */
export function noteWatchedSockets({ home, servers, env, warn }: CoreOptions): void {
  // As tmux itself chooses its default server.
  const ownSocket = socketAround(env);
  const usual = ownSocket || join(env.TMUX_TMPDIR || '/tmp', `tmux-${process.getuid?.()}`, 'default');
  try {
    writePrivateFile(listPath(home), servers.map(({ socket = usual }) => `${socket}\n`).join(''));
  } catch (error) {
    warn(`The shims could not be told which tmux servers are watched: ${(error as Error).message}`);
  }
}

/** An editor that was started from a pane hands TMUX on to its terminals, but names itself in TERM_PROGRAM. */
export function isInWatchedTmux(home: string, env: NodeJS.ProcessEnv): boolean {
  const socket = socketAround(env);
  if (!socket || env.TERM_PROGRAM !== 'tmux' || !existsSync(listPath(home))) return false;
  const isSame = (path: string): boolean =>
    existsSync(path) && existsSync(socket) && realpathSync(path) === realpathSync(socket);
  return readFileSync(listPath(home), 'utf8').split('\n').some(isSame);
}

function socketAround(env: NodeJS.ProcessEnv): string | undefined {
  return env.TMUX?.replace(/,[^,]*,[^,]*$/, '');
}

function listPath(home: string): string {
  return join(home, 'tmux-sockets');
}
