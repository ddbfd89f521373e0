import { createHash } from 'node:crypto';
import { isAbsolute, join } from 'node:path';
import type { SavedPicture } from '@beckon/shared/protocol/input';
import type { Pane } from '@beckon/shared/protocol/pane';
import { MAX_PICTURE_BYTES } from '@beckon/shared/protocol/picture-limits';
import { RelayError } from '../relay-error.ts';
import type { Database } from '../store/database.ts';
import { FOLDER_NAME, removePicture, savePicture } from './picture-folder.ts';
import { pictureType } from './picture-type.ts';

const KEEP_MS = 7 * 24 * 60 * 60 * 1000;
/** 150 MB at most, over all folders. Past it, the oldest go early. */
const MAX_PICTURES = 200;
const TIDY_EVERY_MS = 60 * 60 * 1000;

const MIGRATIONS = ['CREATE TABLE pictures (path TEXT PRIMARY KEY, saved_at INTEGER NOT NULL)'];

/** Pictures saved in agents' folders. Only files that are listed here are ever deleted. */
export class Pictures {
  readonly #database: Database;
  readonly #warn: (message: string) => void;
  readonly #timer = setInterval(() => this.#tidy(), TIDY_EVERY_MS).unref();

  constructor(database: Database, warn: (message: string) => void) {
    this.#database = database;
    this.#warn = warn;
    database.migrate('pictures', MIGRATIONS);
    this.#tidy();
  }

  /** A picture is named after its bytes, so a repeat gives the same path. */
  save(pane: Pick<Pane, 'agent' | 'status' | 'cwd' | 'exit_code' | 'remote'>, bytes: Buffer): SavedPicture {
    const { agent, status, cwd, exit_code } = pane;
    if (agent === null || status === 'exited' || status === 'detached' || exit_code !== undefined) {
      throw new RelayError('no_composer', 'Only a running agent takes a picture.');
    }
    if (pane.remote) throw new RelayError('invalid', 'An agent on a remote source cannot be sent a picture.');
    if (bytes.length > MAX_PICTURE_BYTES) {
      throw new RelayError('too_large', `A picture has at most ${MAX_PICTURE_BYTES / 1000} kB.`);
    }
    const type = pictureType(bytes);
    if (!type) throw new RelayError('invalid', 'data: this is not a whole PNG, JPEG or WebP picture.');
    if (!isAbsolute(cwd) || /\p{Cc}/u.test(cwd)) {
      throw new RelayError('invalid', "The agent's folder is not known, or has a name that cannot be typed.");
    }

    const name = createHash('sha256').update(bytes).digest('hex').slice(0, 12);
    const path = join(cwd, FOLDER_NAME, `${name}.${type}`);
    const now = Date.now();
    // Listed first, so that a crash leaves no file that nothing would delete.
    this.#database.run('INSERT OR REPLACE INTO pictures VALUES (?, ?)', path, now);
    try {
      savePicture(path, bytes);
    } catch (error) {
      this.#database.run('DELETE FROM pictures WHERE path = ?', path);
      throw new RelayError(
        'invalid',
        `The picture cannot be saved beside the agent: ${(error as Error).message}.`,
      );
    }
    this.#tidy();
    return { path, expires_at: new Date(now + KEEP_MS).toISOString() };
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #tidy(): void {
    const newestFirst = 'SELECT * FROM pictures ORDER BY saved_at DESC, rowid DESC';
    const pictures = this.#database.all<{ path: string; saved_at: number }>(newestFirst);
    for (const [rank, { path, saved_at }] of pictures.entries()) {
      if (rank < MAX_PICTURES && saved_at > Date.now() - KEEP_MS) continue;
      try {
        this.#database.run('DELETE FROM pictures WHERE path = ?', path);
        removePicture(path);
      } catch (error) {
        this.#warn(`an old picture could not be removed: ${(error as Error).message}`);
      }
    }
  }
}
