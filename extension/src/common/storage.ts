// All that the extension keeps in `storage.local`. The outbox is in IndexedDB, and drafts are in localStorage.
import type { StoreOptions } from '@beckon/shared/outbox/store';
import type { QuickAnswers } from '@beckon/shared/protocol/notify';
import { type Heard, NOTHING_HEARD, type RelayView } from './relay-view.ts';

/** The number is the version of what is stored. */
const ROOT = 'beckon:1:';

export interface PairedRelay {
  /** The extension's own name for it, which outlasts a new pairing and a new address. */
  readonly id: string;
  readonly base: string;
  readonly deviceId: string;
  /** Left out once the relay has refused it. */
  readonly token?: string;
}

/** A question that has had its notification. */
export interface Told {
  readonly relayId: string;
  readonly promptId: string;
  readonly answers?: QuickAnswers;
}

interface Stored {
  relays: readonly PairedRelay[];
  notifies: boolean;
  /** By the notification's id. */
  told: Record<string, Told>;
  [heard: `heard:${string}`]: Heard;
}

export async function read<Key extends keyof Stored>(key: Key): Promise<Stored[Key] | undefined> {
  const found = await chrome.storage.local.get(ROOT + key);
  return found[ROOT + key] as Stored[Key] | undefined;
}

export function write<Key extends keyof Stored>(key: Key, value: Stored[Key]): Promise<void> {
  return chrome.storage.local.set({ [ROOT + key]: value });
}

export function erase(key: keyof Stored): Promise<void> {
  return chrome.storage.local.remove(ROOT + key);
}

/** The relays as they were last heard, for a page that the worker has not yet answered. */
export async function readViews(): Promise<RelayView[]> {
  const viewOf = async ({ token, ...relay }: PairedRelay): Promise<RelayView> => {
    const heard = (await read(`heard:${relay.id}`)) ?? NOTHING_HEARD;
    return { ...relay, ...heard, link: token ? 'connecting' : 'revoked' };
  };
  return Promise.all(((await read('relays')) ?? []).map(viewOf));
}

export function outboxOf(relayId: string): StoreOptions {
  // Nothing else is kept in IndexedDB that could give way.
  return { name: `beckon:${relayId}:outbox`, makeRoom: async () => {} };
}
