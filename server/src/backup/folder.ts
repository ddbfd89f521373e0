import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { makeDatedFolder } from '../config/state-files.ts';
import { isSnapshot, writeSnapshot } from './snapshot.ts';

const NAME = /^beckon-\d{8}T\d{9}Z$/;

/** Adds a snapshot to a folder, and gives its path. With `keep`, older ones go, and what a crash left half done. */
export function backUpToFolder(home: string, parent: string, keep: number | undefined): string {
  const folder = makeDatedFolder(parent, 'beckon');
  try {
    writeSnapshot(home, folder);
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  if (keep === undefined) return folder;
  // A clock that was set back gives the new one an old name.
  const others = datedIn(parent).filter((other) => other !== folder);
  const kept = others
    .filter(isSnapshot)
    .toReversed()
    .slice(0, keep - 1);
  for (const old of others) if (!kept.includes(old)) rmSync(old, { recursive: true, force: true });
  return folder;
}

/** The snapshot itself, or the newest in a folder of them. */
export function findSnapshot(path: string): string {
  if (!existsSync(path)) throw new Error(`There is no folder ${path}.`);
  const found = isSnapshot(path) ? path : datedIn(path).findLast(isSnapshot);
  if (!found) throw new Error(`${path} holds no backup of Beckon.`);
  return found;
}

function datedIn(parent: string): string[] {
  const names = readdirSync(parent).filter((name) => NAME.test(name));
  return names.sort().map((name) => join(parent, name));
}
