import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivateFile } from '../config/home.ts';
import { tokenSchema } from '../config/schema.ts';
import { newToken } from './secrets.ts';

/** The owner's token for a user who chose none: made at the first start, and kept in the state folder. */
export function storedOwnerToken(home: string): string {
  const path = join(home, 'token');
  if (!existsSync(path)) writePrivateFile(path, `${newToken()}\n`);
  const { data, error } = tokenSchema.safeParse(readFileSync(path, 'utf8'));
  if (error) throw new Error(`${path}: ${error.issues[0]?.message}. Delete the file to get a new token.`);
  return data;
}
