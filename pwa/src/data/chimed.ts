import { database } from '@beckon/shared/client/database';
import type { DBSchema } from 'idb';
import { scoped } from './base.ts';

/** Far more than the questions that can open while one tab lags behind another. */
const MAX_KEPT = 200;

interface Schema extends DBSchema {
  values: { key: 'prompts'; value: string[] };
}

const use = database<Schema>(scoped('chimed'), [(created) => created.createObjectStore('values')]);

/** Gives whether this tab is the first to claim one of the questions. A transaction decides, since plain http has no locks. */
export function claimChime(promptIds: readonly string[]): Promise<boolean> {
  const claim = use(async (opened) => {
    const { store, done } = opened.transaction('values', 'readwrite');
    const write = async (): Promise<boolean> => {
      const claimed = (await store.get('prompts')) ?? [];
      const fresh = promptIds.filter((id) => !claimed.includes(id));
      await store.put([...claimed, ...fresh].slice(-MAX_KEPT), 'prompts');
      return fresh.length > 0;
    };
    const [isFirst] = await Promise.all([write(), done]);
    return isFirst;
  });
  // Without storage, twice is better than never.
  return claim.catch(() => true);
}
