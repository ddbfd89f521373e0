import { bytesOf, store } from './budget.ts';
import { type CachedConversation, readCache } from './db.ts';
import { isOlder } from './log-head.ts';

/** A conversation is one record, written again whenever it changes. */
export const CONVERSATION_BYTES = 1_000_000;

export function loadConversation(uid: string): Promise<CachedConversation | undefined> {
  return readCache((transaction) => transaction.objectStore('conversations').get(uid));
}

/** The entries and their cursor are written as one, so they agree whichever tab writes last. */
export async function saveConversation(uid: string, whole: CachedConversation): Promise<void> {
  const conversation = endOf(whole);
  await store(async (transaction) => {
    const known = await transaction.objectStore('conversations').get(uid);
    if (known && isOlder(conversation, known)) return;
    await transaction.objectStore('conversations').put(conversation, uid);
    await transaction.objectStore('sizes').put(bytesOf(conversation), ['conversations', uid]);
  });
}

/** Cuts between two positions, where `earlier` can point. */
function endOf(conversation: CachedConversation): CachedConversation {
  let bytes = 0;
  const last = conversation.entries.findLast((entry) => {
    bytes += bytesOf(entry);
    return bytes > CONVERSATION_BYTES;
  });
  const entries = conversation.entries.filter(({ position }) => !last || position > last.position);
  return last ? { ...conversation, entries, earlier: last.position + 1 } : conversation;
}
