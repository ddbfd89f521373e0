import { join } from 'node:path';
import { writePrivateFile } from '../config/home.ts';
import type { CoreOptions } from '../core.ts';

/** Tells the shims in which tmux servers to step aside. It stays when the relay stops, as their panes stay watched. */
export function noteWatchedSockets({ home, servers, env, warn }: CoreOptions): void {
  // As tmux itself chooses its default server.
  const ownSocket = env.TMUX?.replace(/,[^,]*,[^,]*$/, '');
  const usual = ownSocket || join(env.TMUX_TMPDIR || '/tmp', `tmux-${process.getuid?.()}`, 'default');
  try {
    writePrivateFile(join(home, 'tmux-sockets'), servers.map(({ socket = usual }) => `${socket}\n`).join(''));
  } catch (error) {
    warn(`The shims could not be told which tmux servers are watched: ${(error as Error).message}`);
  }
}
