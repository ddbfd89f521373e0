import type { DBSchema } from 'idb';
import { database } from '../client/database.ts';
import type { Entries, OutboxEntry } from './entry.ts';
import { DEFAULT_SETTINGS, type OutboxSettings } from './rules.ts';

interface Schema extends DBSchema {
  entries: { key: string; value: OutboxEntry };
  settings: { key: 'all'; value: OutboxSettings };
}

export interface StoreOptions {
  /** Of the database, and of the channel on which all who use it hear of changes. */
  readonly name: string;
  /** Frees some space after a write has failed. */
  readonly makeRoom: () => Promise<void>;
  readonly changed?: () => void;
}

/**
 * The outbox in IndexedDB, shared by every tab and the worker. What the browser will not store is kept in
 * memory, and written with the next change.
 */
export class OutboxStore {
  /** In their order, as of the last read or change. */
  entries: readonly OutboxEntry[] = [];
  settings = DEFAULT_SETTINGS;
  readonly name: string;
  private readonly options: StoreOptions;
  private readonly use: ReturnType<typeof database<Schema>>;
  private readonly channel: BroadcastChannel;
  /** Undefined stands for an entry that is to be deleted. */
  private readonly unwritten = new Map<string, OutboxEntry | undefined>();
  private work: Promise<unknown> = Promise.resolve();

  constructor(options: StoreOptions) {
    this.name = options.name;
    this.options = options;
    this.use = database<Schema>(options.name, [
      (created) => {
        created.createObjectStore('entries', { keyPath: 'id' });
        created.createObjectStore('settings');
      },
    ]);
    this.channel = new BroadcastChannel(options.name);
    this.channel.onmessage = () => this.refresh();
  }

  /** Whether the entry would outlive this page. */
  isSaved(id: string): boolean {
    return !this.unwritten.has(id);
  }

  refresh(): Promise<void> {
    return this.change(() => {});
  }

  /** Calls `edit` once, with the entries as they are stored now. Nobody else changes them meanwhile. */
  change<Result>(edit: (entries: Entries) => Result): Promise<Result> {
    const done = this.work.then(() => this.apply(edit));
    this.work = done.catch(() => {});
    return done;
  }

  async choose(change: Partial<OutboxSettings>): Promise<void> {
    await this.use((opened) => opened.put('settings', { ...this.settings, ...change }, 'all'));
    this.channel.postMessage(null);
    await this.refresh();
  }

  /** Stops following the others who use it. */
  close(): void {
    this.channel.onmessage = null;
  }

  private async apply<Result>(edit: (entries: Entries) => Result): Promise<Result> {
    let edited: { result: Result } | undefined;
    const editOnce = (stored: readonly OutboxEntry[]): { result: Result } => {
      edited ??= { result: this.edit(stored, edit) };
      return edited;
    };
    try {
      await this.transact(editOnce);
    } catch {
      editOnce(this.entries);
      await this.writeAgain().catch(() => {});
    }
    this.options.changed?.();
    return editOnce(this.entries).result;
  }

  private edit<Result>(stored: readonly OutboxEntry[], edit: (entries: Entries) => Result): Result {
    const known = new Map([...stored.map((entry) => [entry.id, entry] as const), ...this.unwritten]);
    const before = new Map(inOrder(known.values()).map((entry) => [entry.id, entry]));
    const entries = new Map(before);
    const result = edit(entries);
    for (const id of new Set([...before.keys(), ...entries.keys()])) {
      if (entries.get(id) !== before.get(id)) this.unwritten.set(id, entries.get(id));
    }
    this.entries = inOrder(entries.values());
    return result;
  }

  private transact(edit: (stored: readonly OutboxEntry[]) => void): Promise<void> {
    return this.use(async (opened) => {
      // Strict, so that a stored reply outlives a battery that dies.
      const transaction = opened.transaction(['entries', 'settings'], 'readwrite', { durability: 'strict' });
      const store = transaction.objectStore('entries');
      const write = async (): Promise<void> => {
        const settings = transaction.objectStore('settings').get('all');
        const [stored, chosen] = await Promise.all([store.getAll(), settings]);
        this.settings = { ...DEFAULT_SETTINGS, ...chosen };
        edit(stored);
        await Promise.all(
          [...this.unwritten].map(([id, entry]) => (entry ? store.put(entry) : store.delete(id))),
        );
      };
      await Promise.all([write(), transaction.done]);
      if (this.unwritten.size > 0) this.channel.postMessage(null);
      this.unwritten.clear();
    });
  }

  private async writeAgain(): Promise<void> {
    if (this.unwritten.size === 0) return;
    // Apart from the rest, since a discarded reply must not come back for want of room for another.
    for (const [id, entry] of this.unwritten) {
      if (!entry) await this.use((opened) => opened.delete('entries', id));
    }
    await this.options.makeRoom();
    await this.transact(() => {});
  }
}

function inOrder(entries: Iterable<OutboxEntry | undefined>): OutboxEntry[] {
  return [...entries].filter((entry) => entry !== undefined).sort((a, b) => a.order - b.order);
}
