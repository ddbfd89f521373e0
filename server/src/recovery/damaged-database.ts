import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { databasePath } from '../config/home.ts';
import { makeDatedFolder } from '../config/state-files.ts';
import { isDamage } from '../store/database.ts';
import { isSound, moveDatabase, refuseIfNewer, salvage } from '../store/files.ts';

const PREFIX = 'damaged';
/** Each is as large as the database was. */
const MAX_SET_ASIDE = 3;

const HOLDS: Record<string, string> = {
  devices: 'the paired devices',
  log_chunks: 'the logs',
  replies: 'the audit log',
  panes: "the panes' names",
};

/**
 * Call it before the database is opened. It throws if a later release wrote it, and mends it if it is damaged.
 * Gives whether it starts empty.
 */
export function prepareDatabase(home: string, warn: (message: string) => void): boolean {
  const path = databasePath(home);
  if (!existsSync(path)) return true;
  // SQLite takes such a file for a new database.
  if (statSync(path).size === 0) {
    warn(`${path} is empty, so the relay starts afresh. \`beckon restore\` brings back a backup.`);
    return true;
  }
  try {
    refuseIfNewer(path);
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
  if (existsSync(markOf(home)) || !isSound(path, { exceptLogs: true })) warn(replaceDamagedDatabase(home));
  return !existsSync(path);
}

/** For the next start, whose own check leaves out the logs. */
export function markDamaged(home: string): void {
  writeFileSync(markOf(home), '');
}

function markOf(home: string): string {
  return `${databasePath(home)}-damaged`;
}

/** Sets a damaged database aside, and puts what it still holds in its place. Gives what to tell the owner. */
function replaceDamagedDatabase(home: string): string {
  const older = readdirSync(home).filter((name) => new RegExp(`^${PREFIX}-\\d{8}T\\d{9}Z$`).test(name));
  for (const name of older.sort().slice(0, 1 - MAX_SET_ASIDE)) rmSync(join(home, name), { recursive: true });

  const aside = makeDatedFolder(home, PREFIX);
  moveDatabase(databasePath(home), aside);
  const lost = salvage(databasePath(aside), databasePath(home));
  const named = lost
    ?.filter((table) => table === 'log_chunks' || !table.startsWith('log'))
    .map((table) => HOLDS[table] ?? table);
  const outcome =
    named === undefined
      ? 'Nothing could be read from it, so the logs, the audit log and the paired devices start empty.'
      : `All was saved from it${named.length > 0 ? ` but ${named.join(', ')}` : ''}.`;
  return `The database was damaged, and is set aside in ${aside}. ${outcome} \`beckon restore\` brings back a backup.`;
}
