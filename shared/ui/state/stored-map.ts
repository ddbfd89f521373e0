import { Store } from './store.ts';

/** The path keeps apart two relays behind one host. The number is the version of what is stored. */
const ROOT = `beckon:1:${new URL('.', location.href).pathname}:`;

interface Entry<Value> {
  readonly at: number;
  readonly value: Value;
}

/**
 * A small map that outlives the page. Each entry has its own key in localStorage, so that two tabs
 * never overwrite each other's. Past `limit`, the entry written longest ago goes.
 */
export class StoredMap<Value> extends Store {
  /** The browser refused the last write, so it will not survive a reload. */
  unsaved = false;
  private readonly entries = new Map<string, Entry<Value>>();
  private readonly prefix: string;
  private readonly limit: number;

  constructor(name: string, limit: number) {
    super();
    this.prefix = `${ROOT}${name}:`;
    this.limit = limit;
    this.withStorage((storage) => {
      for (const key of Object.keys(storage)) this.take(key, storage.getItem(key));
    });
    addEventListener('storage', ({ key, newValue }) => {
      if (key !== null && this.take(key, newValue)) this.changed();
    });
  }

  get(key: string): Value | undefined {
    return this.entries.get(key)?.value;
  }

  /** When it was last written. */
  timeOf(key: string): number | undefined {
    return this.entries.get(key)?.at;
  }

  /** Oldest first. */
  list(): [key: string, value: Value][] {
    return [...this.entries].sort(([, a], [, b]) => a.at - b.at).map(([key, { value }]) => [key, value]);
  }

  set(key: string, value: Value): void {
    const entry = { at: Date.now(), value };
    this.entries.set(key, entry);
    for (const [oldest] of this.list().slice(0, -this.limit)) this.delete(oldest);
    this.withStorage((storage) => storage.setItem(this.prefix + key, JSON.stringify(entry)));
    this.changed();
  }

  delete(key: string): void {
    if (!this.entries.delete(key)) return;
    this.withStorage((storage) => storage.removeItem(this.prefix + key));
    this.changed();
  }

  clear(): void {
    for (const key of [...this.entries.keys()]) this.delete(key);
  }

  /** Gives whether the key is one of this map's. What cannot be read is left where it is, unused. */
  private take(storageKey: string, json: string | null): boolean {
    if (!storageKey.startsWith(this.prefix)) return false;
    const key = storageKey.slice(this.prefix.length);
    const entry = parseEntry<Value>(json);
    if (entry) this.entries.set(key, entry);
    else this.entries.delete(key);
    return true;
  }

  /** Storage may be full or forbidden. The map then works from memory. */
  private withStorage(use: (storage: Storage) => void): void {
    try {
      use(localStorage);
      this.unsaved = false;
    } catch {
      this.unsaved = true;
    }
  }
}

function parseEntry<Value>(json: string | null): Entry<Value> | undefined {
  try {
    const entry = JSON.parse(json ?? '') as Entry<Value>;
    return typeof entry.at === 'number' && entry.value != null ? entry : undefined;
  } catch {
    return undefined;
  }
}
