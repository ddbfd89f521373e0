import type { Pane } from '@beckon/shared/protocol/pane';
import { PaneConversation, type ReadConversation } from '../pane-conversation.ts';
import type { ReadOutput } from '../pane-log.ts';
import { RECENT_LINES } from './budget.ts';
import { headOf, stretchOf } from './log-head.ts';
import { loadLog, noteFetched, saveLog } from './logs.ts';

export interface PaneReader {
  output: ReadOutput;
  conversation: ReadConversation;
}

/** Brings a pane's recent history into the cache, unless that has it as of `state`. Throws if it could not. */
export async function fetchRecent({ uid, agent }: Pane, state: string, reader: PaneReader): Promise<void> {
  const known = await loadLog(uid);
  if (known?.fetchedAt === state) return;

  const fetchLines = async (from?: number) => {
    const askedAt = Date.now();
    const output = await reader.output({ from, limit: RECENT_LINES });
    await saveLog(uid, headOf(output, askedAt), [stretchOf(output)]);
    return output;
  };
  const cursor = known?.pieces.at(-1)?.to;
  const { log_id, next, end } = await fetchLines(cursor);
  if (cursor !== undefined && (next < end || log_id !== known?.head.log_id)) await fetchLines();

  if (agent) {
    const conversation = new PaneConversation(uid, reader.conversation);
    await conversation.sync();
    if (conversation.error) throw new Error(conversation.error);
  }
  await noteFetched(uid, state);
}
