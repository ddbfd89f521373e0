import { mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { backUpToFolder, findSnapshot } from '../backup/folder.ts';
import { fetchFromRestic, type Repository, storeInRestic } from '../backup/restic.ts';
import { restoreSnapshot, writeSnapshot } from '../backup/snapshot.ts';
import { type BackupSettings, backupSettings, resticAddress } from '../config/backup.ts';
import { databasePath, expandPath, findHome, prepareHome } from '../config/home.ts';
import { loadSettings } from '../config/settings.ts';
import { reading } from '../store/files.ts';
import { lockBackups, lockHome } from './home-lock.ts';
import { printable, warn } from './output.ts';

interface Flags {
  readonly restic?: string;
  readonly snapshot?: string;
}

interface Places {
  readonly folder: string | undefined;
  readonly repository: Repository | undefined;
  /** Old backups go only from the places that config.yaml names. */
  readonly keep: number | undefined;
}

export async function backup(folderArgument: string | undefined, flags: Flags): Promise<void> {
  const { home, backup: settings } = loadSettings({});
  const { folder, repository, keep } = placesOf(folderArgument, flags, settings);
  if (folder && statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new Error(`${folder} is a file. Name a folder.`);
  if (`${folder}/`.startsWith(`${home}/`))
    warn(`${folder} is in the state folder, and would be lost with it.`);
  prepareHome(home);
  const unlock = lockBackups(home);
  if (folder) console.log(`Backed up to ${backUpToFolder(home, folder, keep)}`);
  if (repository) {
    const id = await withStaging(home, (staging) => {
      writeSnapshot(home, staging);
      return storeInRestic(repository, staging, keep);
    });
    console.log(`Backed up to restic, as snapshot ${id}.`);
  }
  unlock();
}

export async function restore(folderArgument: string | undefined, flags: Flags): Promise<void> {
  const home = findHome();
  if (folderArgument && flags.restic) throw new Error('Name a folder or a restic repository, not both.');
  const { folder, repository } = placesOf(folderArgument, flags, settingsForRestoring(home));
  if (flags.snapshot && !repository) throw new Error('--snapshot is for a restic repository.');
  prepareHome(home);
  const unlockHome = lockHome(home, 'Stop it first.');
  const unlockBackups = lockBackups(home);
  const { manifest, replaced } = await withStaging(home, async (staging) => {
    if (folder && !flags.snapshot) return restoreSnapshot(findSnapshot(folder), home);
    if (repository) await fetchFromRestic(repository, flags.snapshot ?? 'latest', staging);
    return restoreSnapshot(staging, home);
  });
  const devices = reading(databasePath(home), (database) =>
    database.all<{ name: string }>('SELECT name FROM devices'),
  );
  unlockBackups();
  unlockHome();

  console.log(`Restored the backup of ${printable(manifest.at)}.`);
  if (replaced) console.log(`What it replaced is in ${replaced}. Delete that once all is well.`);
  if (devices.length === 0) return;
  console.log(`These devices have access: ${devices.map(({ name }) => printable(name)).join(', ')}.`);
  console.log('If you revoked one since then, start the relay and run `beckon devices revoke` again.');
}

/** A faulty config.yaml may be the very reason to restore. */
function settingsForRestoring(home: string): BackupSettings {
  try {
    return loadSettings({}).backup;
  } catch {
    return backupSettings({}, home);
  }
}

function placesOf(folderArgument: string | undefined, flags: Flags, settings: BackupSettings): Places {
  const isNamed = folderArgument !== undefined || flags.restic !== undefined;
  const folder = isNamed ? folderArgument && expandPath(folderArgument) : settings.folder;
  const address = isNamed ? flags.restic && resticAddress(flags.restic, process.cwd()) : settings.restic;
  if (!folder && !address) {
    throw new Error('Name a folder or give --restic, or set backup.to or backup.restic in config.yaml.');
  }
  const repository = address ? { address, passwordFile: settings.passwordFile } : undefined;
  return { folder, repository, keep: isNamed ? undefined : settings.keep };
}

/** In the state folder, which is private and on a real disk. The lock on backups guards it. */
async function withStaging<Result>(home: string, work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = join(home, 'backup-staging');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { mode: 0o700 });
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
