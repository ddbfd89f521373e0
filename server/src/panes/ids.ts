import { randomBytes } from 'node:crypto';

/** Random, so that no id comes back with a new database. The letter keeps it from looking like a pane's number. */
export function newId(kind: 'u' | 'p' | 't' | 'r'): string {
  return kind + randomBytes(10).toString('hex');
}
