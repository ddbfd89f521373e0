import { readSecret } from '../config/secret-file.ts';
import { secretSchema, type TriggerEntry } from '../projects/schema.ts';

/** A webhook's secret, or why it cannot be had. Its file is read each time, so a new secret counts at once. */
export function secretOf({ secret, secret_file = '' }: TriggerEntry, home: string): string | Error {
  if (secret !== undefined) return secret;
  try {
    return readSecret({ path: secret_file, base: home, where: 'Cannot use the secret_file' }, secretSchema);
  } catch (error) {
    return error as Error;
  }
}
