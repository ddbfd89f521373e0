import { randomBytes } from 'node:crypto';
import type { Device, Redeemed, Scope } from '@beckon/shared/protocol/access';
import { RelayError } from '../relay-error.ts';
import type { Database } from '../store/database.ts';
import { COMMAND_LINE, OWNER } from './caller.ts';
import { hashSecret, newToken } from './secrets.ts';

const MAX_DEVICES = 100;

/** The names under which the relay's own features act. */
const RELAY_SENDERS = ['automation', 'budget', 'conductor', 'heartbeat'].map((name) => ({ name }));

/** "Last seen" is written this seldom, so that reading costs no write. */
const SEEN_STEP_MS = 60_000;

const COLUMNS = 'id, name, scope, paired_at, last_seen_at';
const MIGRATIONS = [
  `CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    scope TEXT NOT NULL,
    paired_at TEXT NOT NULL,
    last_seen_at TEXT
  )`,
];

/** The paired devices. Only the hash of each one's token is kept. */
export class Devices {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
    database.migrate('access', MIGRATIONS);
  }

  list(): Device[] {
    return this.#database.all<Device>(`SELECT ${COLUMNS} FROM devices ORDER BY rowid`);
  }

  has(id: string): boolean {
    return this.#database.get('SELECT 1 FROM devices WHERE id = ?', id) !== undefined;
  }

  add(wantedName: string, scope: Scope): Redeemed {
    const paired = this.list();
    if (paired.length >= MAX_DEVICES) {
      throw new RelayError(
        'invalid',
        `${MAX_DEVICES} devices are paired, which is the limit. Revoke one first.`,
      );
    }
    const token = newToken();
    const id = randomBytes(6).toString('hex');
    const name = distinctName(wantedName, [OWNER, COMMAND_LINE, ...RELAY_SENDERS, ...paired]);
    const pairedAt = new Date().toISOString();
    const insert = 'INSERT INTO devices (id, token_hash, name, scope, paired_at) VALUES (?, ?, ?, ?, ?)';
    this.#database.durably(() => this.#database.run(insert, id, hashSecret(token), name, scope, pairedAt));
    return { token, device: { id, name, scope, paired_at: pairedAt, last_seen_at: null } };
  }

  /** The device that holds this token, which now counts as seen. */
  recognize(token: string): Device | undefined {
    const select = `SELECT ${COLUMNS} FROM devices WHERE token_hash = ?`;
    const device = this.#database.get<Device>(select, hashSecret(token));
    if (device) this.#markSeen(device);
    return device;
  }

  /** Gives whether there was such a device. */
  remove(id: string): boolean {
    return this.#database.durably(() => this.#database.run('DELETE FROM devices WHERE id = ?', id)) > 0;
  }

  #markSeen(device: Device): void {
    if (device.last_seen_at && Math.abs(Date.now() - Date.parse(device.last_seen_at)) < SEEN_STEP_MS) return;
    device.last_seen_at = new Date().toISOString();
    try {
      this.#database.run('UPDATE devices SET last_seen_at = ? WHERE id = ?', device.last_seen_at, device.id);
    } catch {
      // A full disk must not lock a device out of seeing questions.
    }
  }
}

/** The audit log knows a device by its name, so no two share one. */
function distinctName(wanted: string, others: readonly { name: string }[]): string {
  const base = wanted.replace(/\p{Cc}/gu, ' ').trim() || 'Device';
  let name = base;
  for (let count = 2; others.some((other) => other.name === name); count++) name = `${base} ${count}`;
  return name;
}
