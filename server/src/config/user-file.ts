import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';

const MAX_BYTES = 1024 * 1024;

/** Undefined if there is no such file. A byte order mark stays in the text. */
export function readUserFile(path: string): string | undefined {
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat) return undefined;
  if (!stat.isFile()) throw new Error('it is not a file');
  if (stat.size > MAX_BYTES) throw new Error('it is larger than 1 MiB');
  const bytes = readFileSync(path);
  const text = bytes.toString();
  if (!bytes.equals(Buffer.from(text))) throw new Error('it is not in UTF-8');
  return text;
}

/** Writes or removes the file, through any link, keeping its mode. Gives the first folder that it had to make. */
export function writeUserFile(path: string, text: string | undefined): string | undefined {
  const real = throughLinks(path);
  if (text === undefined) {
    rmSync(real, { force: true });
    return undefined;
  }
  const stat = statSync(real, { throwIfNoEntry: false });
  if (stat) accessSync(real, constants.W_OK);
  // A rename would part it from its other names, or give it to another owner.
  if (stat && (stat.nlink > 1 || stat.uid !== process.getuid?.())) {
    writeFileSync(real, text, { flush: true });
    return undefined;
  }
  const made = mkdirSync(dirname(real), { recursive: true });
  const draft = `${real}.beckon-${process.pid}`;
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    if (stat) chmodSync(draft, stat.mode);
    renameSync(draft, real);
  } finally {
    rmSync(draft, { force: true });
  }
  return made;
}

/** Also where the last link leads to no file yet. */
function throughLinks(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return throughLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}
