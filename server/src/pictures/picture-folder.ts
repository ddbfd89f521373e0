import { lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

export const FOLDER_NAME = '.beckon-pictures';

/**
 * Git ignores the whole folder, this file included. Gemini CLI reads no file that it takes for ignored; it
 * trims each line, so to it the last one is an exception, while to git it is a name that starts with a space.
 */
export const GITIGNORE = '# Pictures sent with Beckon. They are deleted after a week.\n*\n !*\n';

/** Whatever is in an agent's folder may have been put there by the agent, so no link is followed. */
export function savePicture(path: string, bytes: Buffer): void {
  const folder = dirname(path);
  if (!lstatSync(folder, { throwIfNoEntry: false })) mkdirSync(folder, { mode: 0o700 });
  if (!lstatSync(folder).isDirectory()) throw new Error(`${folder} is a link or a file`);
  replaceFile(join(folder, '.gitignore'), Buffer.from(GITIGNORE));
  replaceFile(path, bytes);
}

/** The folder goes with its last picture, unless it holds something else. */
export function removePicture(path: string): void {
  const folder = dirname(path);
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  rmSync(path, { force: true });
  if (readdirSync(folder).some((name) => name !== '.gitignore')) return;
  rmSync(join(folder, '.gitignore'), { force: true });
  rmdirSync(folder);
}

function replaceFile(path: string, bytes: Buffer): void {
  const present = lstatSync(path, { throwIfNoEntry: false });
  if (present?.isFile() && present.size === bytes.length && readFileSync(path).equals(bytes)) return;
  if (present && !present.isFile()) throw new Error(`${basename(path)} is there already, and is not a file`);
  rmSync(path, { force: true });
  writeFileSync(path, bytes, { flag: 'wx', mode: 0o600 });
}
