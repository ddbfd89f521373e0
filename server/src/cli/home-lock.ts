import { join } from 'node:path';
import Libsql from 'libsql';
import { readRelayFile } from './relay-file.ts';

/** A relay that was just told to stop gets this long to let go. */
const WAIT_MS = 1000;

/**
 * Takes the state folder for this process, and gives the function that lets it go. The lock is SQLite's,
 * which is the system's: it ends with the process however that dies, and no child inherits it.
 */
export function lockHome(home: string, advice: string): () => void {
  const unlock = tryLock(join(home, 'relay.lock'));
  if (unlock) return unlock;
  const relay = readRelayFile(home);
  const which = relay ? ` (process ${relay.pid}, at ${relay.url})` : '';
  throw new Error(`A relay is already running on ${home}${which}. ${advice}`);
}

export function lockBackups(home: string): () => void {
  const unlock = tryLock(join(home, 'backup.lock'));
  if (unlock) return unlock;
  throw new Error('Another backup or restore is under way. Wait for it to end.');
}

function tryLock(path: string): (() => void) | undefined {
  const lock = new Libsql(path);
  try {
    lock.exec(`PRAGMA busy_timeout = ${WAIT_MS}; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE`);
  } catch (error) {
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    return undefined;
  }
  return () => lock.close();
}
