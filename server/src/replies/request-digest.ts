import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export type RequestDigest = (action: string, request: object) => string;

/** A request may hold a password. The key is kept out of the database, so a copy of that allows no guessing. */
export function requestDigest(home: string): RequestDigest {
  const path = join(home, 'ledger.key');
  if (!existsSync(path)) {
    writeFileSync(`${path}.new`, randomBytes(32), { mode: 0o600, flush: true });
    renameSync(`${path}.new`, path);
  }
  const key = readFileSync(path);
  return (action, request) => {
    const fields = Object.entries(request).filter(
      ([name, value]) => name !== 'reply_id' && value !== undefined,
    );
    fields.sort(([a], [b]) => (a < b ? -1 : 1));
    return createHmac('sha256', key)
      .update(JSON.stringify([action, fields]))
      .digest('base64url');
  };
}
