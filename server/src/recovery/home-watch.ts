import { renameSync, rmSync, statSync } from 'node:fs';
import { databasePath, prepareHome } from '../config/home.ts';
import { readStateFiles, type StateFile, writeStateFiles } from '../config/state-files.ts';
import type { Database } from '../store/database.ts';

const LOOK_EVERY_MS = 2000;
const LOOKS_A_READING = 30;

/** Notices that the state folder was deleted under the relay, which still has all of it open or in memory. */
export class HomeWatch {
  hasVanished = false;
  readonly #home: string;
  readonly #inode: number | undefined;
  readonly #timer: NodeJS.Timeout;
  #files: StateFile[] = [];

  constructor(home: string, vanished: () => void) {
    this.#home = home;
    this.#inode = this.#inodeNow();
    this.#files = this.#read();
    let looks = 0;
    this.#timer = setInterval(() => {
      this.hasVanished = this.#inodeNow() !== this.#inode;
      if (this.hasVanished) vanished();
      else if (++looks % LOOKS_A_READING === 0) this.#files = this.#read();
    }, LOOK_EVERY_MS).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  /** Writes back what is missing. Call it once nothing writes to the database. Gives what to tell the owner. */
  writeBack(database: Database): string {
    const home = this.#home;
    const path = databasePath(home);
    prepareHome(home);
    const isMissing = ({ name }: StateFile) => readStateFiles(home, [name]).length === 0;
    writeStateFiles(home, this.#files.filter(isMissing));
    // A write-ahead log that is left belongs to the file that has gone, whatever now stands in its place.
    for (const suffix of ['.new', '-wal', '-shm', '-damaged']) rmSync(path + suffix, { force: true });
    const isReplaced = this.#inodeNow() !== undefined;
    if (isReplaced) renameSync(path, `${path}.replaced`);
    database.copyTo(`${path}.new`);
    renameSync(`${path}.new`, path);
    const cure = isReplaced
      ? `The file that stood there is ${path}.replaced; use \`beckon restore\` to bring one back.`
      : 'To start afresh, stop the relay before you delete it.';
    return `${path} was ${isReplaced ? 'replaced' : 'deleted'} while the relay ran. The state folder is written back from what the relay held. ${cure}`;
  }

  #read(): StateFile[] {
    try {
      return [...readStateFiles(this.#home), ...readStateFiles(this.#home, ['ledger.key'])];
    } catch {
      return this.#files;
    }
  }

  #inodeNow(): number | undefined {
    try {
      return statSync(databasePath(this.#home)).ino;
    } catch {
      return undefined;
    }
  }
}
