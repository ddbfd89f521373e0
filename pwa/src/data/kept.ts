// What the app starts from when the relay is out of reach. The service worker reads it too.
import { database } from '@beckon/shared/client/database';
import type { Session } from '@beckon/shared/protocol/access';
import type { Pane, SourceStatus } from '@beckon/shared/protocol/pane';
import type { UsageReport } from '@beckon/shared/protocol/usage';
import type { Workspace } from '@beckon/shared/protocol/workspaces';
import type { DBSchema } from 'idb';
import { scoped } from './base.ts';

export interface Kept {
  /** The worker's copy: it cannot read localStorage. */
  readonly token: string;
  readonly session: Session;
  readonly panes: { readonly list: readonly Pane[]; readonly sources: readonly SourceStatus[] };
  /** When the relay last vouched for `panes`. */
  readonly heardAt: number;
  /** What the Usage view showed last. */
  readonly usage: { readonly report: UsageReport; readonly at: number };
  /** What the Workspaces view showed last. */
  readonly workspaces: { readonly list: readonly Workspace[]; readonly at: number };
}

interface Schema extends DBSchema {
  values: { key: keyof Kept; value: Kept[keyof Kept] };
}

const use = database<Schema>(scoped('device'), [(created) => created.createObjectStore('values')]);

/** Gives nothing where the browser keeps nothing. */
export async function readKept<Name extends keyof Kept>(
  ...names: Name[]
): Promise<Partial<Pick<Kept, Name>>> {
  const pairs = await use((opened) => {
    const { store } = opened.transaction('values');
    return Promise.all(names.map(async (name) => [name, await store.get(name)]));
  }).catch(() => []);
  return Object.fromEntries(pairs);
}

export async function keepToken(token: string): Promise<void> {
  await use((opened) => opened.put('values', token, 'token'));
}

/** Keeps all the values or none. After a wipe, a tab that has not yet heard of it keeps nothing. */
export function keep(values: Partial<Kept>): Promise<void> {
  return use(async (opened) => {
    const { store, done } = opened.transaction('values', 'readwrite');
    const write = async (): Promise<void> => {
      if ((await store.getKey('token')) === undefined) return;
      await Promise.all(Object.entries(values).map(([name, value]) => store.put(value, name as keyof Kept)));
    };
    await Promise.all([write(), done]);
  });
}

export function wipeKept(): Promise<void> {
  return use((opened) => opened.clear('values'));
}
