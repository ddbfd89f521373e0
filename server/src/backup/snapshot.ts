// A snapshot is a folder with a copy of the database, the state folder's small files, and `backup.json`.
import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { databasePath, writePrivateFile } from '../config/home.ts';
import { makeDatedFolder, readStateFiles, writeStateFiles } from '../config/state-files.ts';
import { VERSION } from '../config/version.ts';
import { isDamage } from '../store/database.ts';
import { copyDatabase, forgetWhatWasOpen, isSound, moveDatabase, refuseIfNewer } from '../store/files.ts';

const MANIFEST = 'backup.json';
const FORMAT = 1;

export interface Manifest {
  readonly format: number;
  /** Of the Beckon that made it. */
  readonly version: string;
  readonly at: string;
}

/** The manifest comes last, so a folder that has one is whole. */
export function writeSnapshot(home: string, folder: string): void {
  if (!existsSync(databasePath(home)))
    throw new Error(`No relay has run on ${home}, so there is nothing to back up.`);
  const manifest: Manifest = { format: FORMAT, version: VERSION, at: new Date().toISOString() };
  try {
    copyDatabase(databasePath(home), databasePath(folder));
  } catch (error) {
    if (!isDamage(error)) throw error;
    throw new Error(
      `${databasePath(home)} is damaged, so no backup is made. The relay saves what it can of it.`,
    );
  }
  chmodSync(databasePath(folder), 0o600);
  writeStateFiles(folder, readStateFiles(home));
  writePrivateFile(join(folder, MANIFEST), `${JSON.stringify(manifest)}\n`);
}

export function isSnapshot(folder: string): boolean {
  return existsSync(join(folder, MANIFEST));
}

/** Nothing in the state folder is touched until the copy has been checked. What it replaces is kept. */
export function restoreSnapshot(
  folder: string,
  home: string,
): { manifest: Manifest; replaced: string | undefined } {
  const manifest = readManifest(folder);
  const names = readdirSync(folder).filter((name) => name !== MANIFEST && !name.startsWith('beckon.db'));
  const files = readStateFiles(folder, names);
  const staging = makeDatedFolder(home, 'restoring');
  try {
    const copy = databasePath(staging);
    copyFileSync(databasePath(folder), copy);
    if (statSync(copy).size === 0 || !isSound(copy))
      throw new Error(`The database in ${folder} is damaged. Choose an older backup.`);
    refuseIfNewer(copy, databasePath(folder));
    forgetWhatWasOpen(copy);

    const present = readStateFiles(
      home,
      files.map(({ name }) => name),
    );
    const replaced =
      existsSync(databasePath(home)) || present.length > 0 ? makeDatedFolder(home, 'replaced') : undefined;
    if (replaced) {
      writeStateFiles(replaced, present);
      moveDatabase(databasePath(home), replaced);
    }
    writeStateFiles(home, files);
    moveDatabase(copy, home);
    return { manifest, replaced };
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

function readManifest(folder: string): Manifest {
  let manifest: Manifest;
  try {
    manifest = JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8'));
  } catch {
    throw new Error(`${folder} is no backup of Beckon: it has no readable ${MANIFEST}.`);
  }
  if (manifest.format !== FORMAT) throw new Error(`${folder} was made by a newer Beckon. Upgrade Beckon.`);
  return manifest;
}
