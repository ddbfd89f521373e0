import { chmodSync, mkdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Marks a folder such as /tmp, which must not be made private. */
const STICKY_BIT = 0o1000;

/** The system would cut a longer path short without a word. */
const MAX_SOCKET_PATH_BYTES = process.platform === 'linux' ? 107 : 103;

/** Makes a path absolute. A shell does not expand `~` in a file, or after `NAME=`. */
export function expandPath(path: string, base = process.cwd()): string {
  return path === '~' || path.startsWith('~/') ? join(homedir(), path.slice(1)) : resolve(base, path);
}

/** The state folder. */
export function findHome(env: NodeJS.ProcessEnv = process.env): string {
  return expandPath(env.BECKON_HOME || '~/.beckon');
}

export function prepareHome(home: string): void {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    if (statSync(home).mode & STICKY_BIT) throw new Error('it is shared. Name a folder inside it.');
    chmodSync(home, 0o700);
  } catch (error) {
    throw new Error(`Cannot use ${home} as the state folder (BECKON_HOME): ${(error as Error).message}`);
  }
}

export function databasePath(home: string): string {
  return join(home, 'beckon.db');
}

/** Names the remote sources on which this relay has pipes. */
export function remotesPath(home: string): string {
  return join(home, 'remotes.json');
}

export function spoolFolder(home: string): string {
  return join(home, 'spool');
}

export function checkSocketPath(path: string): void {
  if (Buffer.byteLength(path) > MAX_SOCKET_PATH_BYTES)
    throw new Error('the path is too long for a socket. Choose a shorter BECKON_HOME');
}

/** Writes a file that only its owner can read, and that is never seen half-written. */
export function writePrivateFile(path: string, content: string): void {
  writeFileSync(`${path}.new`, content, { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
}
