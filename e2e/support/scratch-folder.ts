import { randomInt } from 'node:crypto';
import { mkdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The folder's name shows on screens and in searches, so it must never spell what a test looks for. */
const LETTERS = 'jkqvxzJKQVXZ';

export function makeScratchFolder(): string {
  const name = Array.from({ length: 6 }, () => LETTERS[randomInt(LETTERS.length)]).join('');
  const folder = join(realpathSync(tmpdir()), `beckon-${name}`);
  try {
    mkdirSync(folder, { mode: 0o700 });
    return folder;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    return makeScratchFolder();
  }
}
