import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Shell } from '../shell.ts';
import { closePipeOf } from './pipe.ts';
import { signOf } from './spool.ts';
import { Tmux } from './tmux.ts';

/**
 * Closes the pipes whose spools were deleted. Their writers go on into files that nobody can read, and would pass
 * for someone else's. Only their command lines still tell. Gives how many there were.
 */
export async function closeOrphans(
  root: string,
  sockets: readonly (string | undefined)[],
  env: NodeJS.ProcessEnv,
): Promise<number> {
  const sign = signOf(root);
  const shell = new Shell(env);
  const { output } = await shell.run(`ps -A -ww -o args= | grep -F ' ${sign} '`).finally(() => shell.close());
  const writers = output.matchAll(new RegExp(`/([\\da-f-]{36}) ${sign} (\\d+-\\d+-%\\d+)$`, 'gm'));
  const paneKeys = new Set(
    [...writers].flatMap(([, name = '', key = '']) => (existsSync(join(root, name)) ? [] : key)),
  );
  for (const socket of paneKeys.size > 0 ? sockets : []) {
    const tmux = new Tmux(socket, env);
    try {
      // A key names its server too, so the other servers do nothing.
      for (const key of paneKeys) await closePipeOf(tmux, key);
    } finally {
      tmux.close();
    }
  }
  return paneKeys.size;
}
