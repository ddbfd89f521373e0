import { readFileSync, statSync } from 'node:fs';
import type * as z from 'zod';
import { decodeText } from './config-file.ts';
import { ASSIGNMENT } from './fields.ts';
import { expandPath } from './home.ts';

// No message here repeats the path or the content: the secret itself is easily written in place of its file's name.

const MAX_BYTES = 64 * 1024;
const NO_FILE = "there is no such file. Give the file's path, and not what is in it.";
const CAUSES: Record<string, string> = {
  ENOENT: NO_FILE,
  ENOTDIR: NO_FILE,
  ENAMETOOLONG: NO_FILE,
  EISDIR: 'that is a folder, and not a file',
  EACCES: 'this user may not read the file',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'the file holds no text',
};

interface SecretFile {
  /** As it was written. */
  readonly path: string;
  /** The folder in which a relative path starts. */
  readonly base: string;
  /** Names the setting, for the start of a message. */
  readonly where: string;
}

/** The one key or token that a file holds. */
export function readSecret({ path, base, where }: SecretFile, schema: z.ZodType<string>): string {
  const fault = (cause = ''): Error => new Error(`${where}: ${cause}`);
  let secret: string;
  try {
    secret = readSecretText(expandPath(path, base)).trim();
  } catch (error) {
    const { message } = error as Error;
    throw fault(message === NO_FILE ? `${message} A relative path starts in ${base}` : message);
  }
  if (!secret) throw fault('the file is empty');
  if (secret.includes('\n')) throw fault('the file has several lines. Leave only the secret in it.');
  if (ASSIGNMENT.test(secret))
    throw fault('the file has "NAME=" before the secret. Leave only the secret in it.');
  const { data, error } = schema.safeParse(secret);
  if (error) throw fault(error.issues[0]?.message);
  return data;
}

export function readSecretText(path: string): string {
  try {
    if (statSync(path).size <= MAX_BYTES) return decodeText(readFileSync(path));
  } catch (error) {
    const { code = 'unknown' } = error as NodeJS.ErrnoException;
    throw new Error(CAUSES[code] ?? `the file cannot be read (${code})`);
  }
  throw new Error('the file is larger than 64 KiB, and so holds no key');
}
