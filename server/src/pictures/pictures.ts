import { createHash } from 'node:crypto';
import { isAbsolute, join } from 'node:path';
import type { SavedPicture } from '@beckon/shared/protocol/input';
import type { Pane } from '@beckon/shared/protocol/pane';
import { MAX_PICTURE_BYTES } from '@beckon/shared/protocol/picture-limits';
import type { FarShell } from '../core.ts';
import { RelayError } from '../relay-error.ts';
import type { Database } from '../store/database.ts';
import { FOLDER_NAME, removePicture, savePicture } from './picture-folder.ts';
import { pictureType } from './picture-type.ts';

const KEEP_MS = 7 * 24 * 60 * 60 * 1000;
/** 150 MB at most, over all folders. Past it, the oldest go early. */
const MAX_PICTURES = 200;
const TIDY_EVERY_MS = 60 * 60 * 1000;

const MIGRATIONS = ['CREATE TABLE pictures (path TEXT PRIMARY KEY, saved_at INTEGER NOT NULL)'];

type Target = Pick<Pane, 'agent' | 'status' | 'cwd' | 'exit_code'>;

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

  save(pane: Target, bytes: Buffer): SavedPicture {
    const path = pathFor(pane, bytes);
    // Listed first, so that a crash leaves no file that nothing would delete.
    this.#database.run('INSERT OR REPLACE INTO pictures VALUES (?, ?)', path, Date.now());
    try {
      savePicture(path, bytes);
    } catch (error) {
      this.#database.run('DELETE FROM pictures WHERE path = ?', path);
      throw notSaved(error);
    }
    this.#tidy();
    return savedAt(path);
  }

  /** For an agent on a remote source. Its path means nothing on this machine, so it is not listed. */
  async saveFar(pane: Target, bytes: Buffer, shell: FarShell | undefined): Promise<SavedPicture> {
    const path = pathFor(pane, bytes);
    if (!shell) throw new RelayError('unreachable', "This pane's source is not being watched.");
    await (await import('./far-folder.ts')).saveFarPicture(shell, path, bytes).catch((error: unknown) => {
      throw notSaved(error);
    });
    return savedAt(path);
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

/** A picture is named after its bytes, so a repeat gives the same path. */
function pathFor({ agent, status, cwd, exit_code }: Target, bytes: Buffer): string {
  if (agent === null || status === 'exited' || status === 'detached' || exit_code !== undefined) {
    throw new RelayError('no_composer', 'Only a running agent takes a picture.');
  }
  if (bytes.length > MAX_PICTURE_BYTES) {
    throw new RelayError('too_large', `A picture has at most ${MAX_PICTURE_BYTES / 1000} kB.`);
  }
  const type = pictureType(bytes);
  if (!type) throw new RelayError('invalid', 'data: this is not a whole PNG, JPEG or WebP picture.');
  if (!isAbsolute(cwd) || /\p{Cc}/u.test(cwd)) {
    throw new RelayError('invalid', "The agent's folder is not known, or has a name that cannot be typed.");
  }
  const name = createHash('sha256').update(bytes).digest('hex').slice(0, 12);
  return join(cwd, FOLDER_NAME, `${name}.${type}`);
}

function savedAt(path: string): SavedPicture {
  return { path, expires_at: new Date(Date.now() + KEEP_MS).toISOString() };
}

function notSaved(error: unknown): RelayError {
  return new RelayError(
    'invalid',
    `The picture cannot be saved beside the agent: ${(error as Error).message}.`,
  );
}
