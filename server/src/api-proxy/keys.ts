import { randomBytes } from 'node:crypto';
import type { ProxyKey } from '@beckon/shared/protocol/api-proxy';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import { hashSecret, newToken } from '../access/secrets.ts';
import type { RelayParts } from '../cli/relay-parts.ts';
import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import { RelayError } from '../relay-error.ts';
import { Refusal } from './refusal.ts';

/** Of those made by hand, and again of those of launched agents. */
const MAX_KEYS = 500;
/** "Last used" is written this seldom, so that a call costs no write. */
const USED_STEP_MS = 60_000;
/** For the key of a launch whose pane was never seen. */
const UNCLAIMED_MS = 7 * 24 * 60 * 60 * 1000;

const MIGRATIONS = [
  'CREATE TABLE api_proxy_keys (id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, json TEXT NOT NULL)',
];

export interface StoredKey extends ProxyKey {
  /** The launch that it was made for. */
  readonly launch?: string;
  /** The first process of that launch's pane. */
  readonly pid?: number;
  /** The device that made it by hand. */
  readonly device?: string;
}

type Wish = Pick<StoredKey, 'name' | 'agent' | 'project' | 'launch' | 'device'>;
type Parts = Pick<RelayParts, 'database' | 'core' | 'access'>;

/** The keys that open the proxy and nothing else. Only the hash of each is kept. */
export class Keys {
  readonly #parts: Parts;
  readonly #listeners: ((id: string) => void)[] = [];
  /** Read again after each change, so that a call costs no query. */
  #byHash: ReadonlyMap<string, StoredKey> | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.database.migrate('api_proxy', MIGRATIONS);
    parts.access.onRevoked(() => this.#living());
  }

  list(): ProxyKey[] {
    return this.#living().map(viewOf);
  }

  make(wish: Wish): { key: ProxyKey; secret: string } {
    const { database } = this.#parts;
    if (!wish.launch) this.#checkIsFree(wish.name);
    this.#makeRoom(wish);
    const secret = newToken();
    const key = { ...wish, id: randomBytes(6).toString('hex'), made_at: new Date().toISOString() };
    const insert = 'INSERT INTO api_proxy_keys VALUES (?, ?, ?)';
    database.durably(() => database.run(insert, key.id, hashSecret(secret), JSON.stringify(key)));
    this.#byHash = undefined;
    return { key: viewOf(key), secret };
  }

  /** Ties a launch's key to its pane. */
  place(launch: string, uid: string, name: string): void {
    const key = this.#all().find((one) => one.launch === launch);
    const pid = this.#parts.core.panes.processes().find((process) => process.uid === uid)?.pid;
    if (key) this.#save({ ...key, uid, pid, name });
  }

  recognize(secret: string | undefined): StoredKey {
    if (!secret)
      throw new Refusal(
        'unauthorized',
        'The proxy needs a key of its own. `beckon proxy key NAME` makes one.',
      );
    const key = this.#stored().get(hashSecret(secret));
    if (!key || this.#hasLapsed(key))
      throw new Refusal('unauthorized', 'The key is wrong or revoked, or its agent has ended.');
    return key;
  }

  markUsed(id: string): void {
    const key = this.#all().find((one) => one.id === id);
    const isFresh = key?.last_used_at && Math.abs(Date.now() - Date.parse(key.last_used_at)) < USED_STEP_MS;
    if (key && !isFresh) this.#save({ ...key, last_used_at: new Date().toISOString() });
  }

  revoke(id: string): void {
    const { database } = this.#parts;
    const count = database.durably(() => database.run('DELETE FROM api_proxy_keys WHERE id = ?', id));
    if (count === 0) throw new RelayError('not_found', `There is no key ${id}.`);
    this.#byHash = undefined;
    for (const listener of this.#listeners) listener(id);
  }

  onRevoked(listener: (id: string) => void): void {
    this.#listeners.push(listener);
  }

  /** A key is revoked by its name or its id. */
  #checkIsFree(name: string): void {
    const taken = this.#living().find((key) => key.name === name || key.id === name);
    if (!taken) return;
    const cure = `Choose another name, or end that key first: \`beckon proxy revoke ${taken.id}\`.`;
    throw new RelayError('invalid', `There is a key ${JSON.stringify(name)} already. ${cure}`);
  }

  /** Launches that fail can leave keys behind, and those must never stand in the way of the next. */
  #makeRoom({ launch }: Wish): void {
    const alike = this.#living().filter((key) => Boolean(key.launch) === Boolean(launch));
    if (alike.length < MAX_KEYS) return;
    const spare = launch ? alike.find(({ uid }) => !uid) : undefined;
    if (!spare)
      throw new RelayError(
        'invalid',
        `The API proxy has ${MAX_KEYS} such keys, which is the limit. Revoke one first.`,
      );
    this.revoke(spare.id);
  }

  /** Deletes the others. */
  #living(): StoredKey[] {
    return this.#all().filter((key) => {
      const hasLapsed = this.#hasLapsed(key);
      if (hasLapsed) this.revoke(key.id);
      return !hasLapsed;
    });
  }

  #hasLapsed({ launch, uid, pid, device, made_at, last_used_at }: StoredKey): boolean {
    if (device) return !this.#parts.access.devices.has(device);
    if (!launch) return false;
    if (!uid) return Date.now() - Date.parse(last_used_at ?? made_at) > UNCLAIMED_MS;
    const pane = paneOrNothing(this.#parts.core, uid);
    // A pane that is no longer watched looks ended too, while its agent works on.
    return (!pane || hasEnded(pane)) && !(pid && isAlive(pid));
  }

  #save(key: StoredKey): void {
    this.#parts.database.run('UPDATE api_proxy_keys SET json = ? WHERE id = ?', JSON.stringify(key), key.id);
    this.#byHash = undefined;
    // Now, and not before the next call's first byte.
    this.#stored();
  }

  #all(): StoredKey[] {
    return [...this.#stored().values()];
  }

  #stored(): ReadonlyMap<string, StoredKey> {
    const select = 'SELECT hash, json FROM api_proxy_keys ORDER BY rowid';
    this.#byHash ??= new Map(
      this.#parts.database
        .all<{ hash: string; json: string }>(select)
        .map(({ hash, json }) => [hash, JSON.parse(json)]),
    );
    return this.#byHash;
  }
}

function viewOf({ launch, pid, device, ...key }: StoredKey): ProxyKey {
  return key;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
