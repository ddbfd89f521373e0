import type { Conversation, ConversationEntry } from '@beckon/shared/protocol/conversation';
import type { Pane } from '@beckon/shared/protocol/pane';
import { conversationsOf } from '../conversation/conversations.ts';
import { cutStart } from '../tasks/wording.ts';
import { needsIn, raiseNeed } from './needs.ts';
import type { Podium } from './podium.ts';
import { entryIdIn } from './post.ts';
import type { Entry } from './store.ts';
import { linksIn, withNames } from './subjects.ts';

const PAGE_ENTRIES = 200;
const MAX_REPLY_LENGTH = 20_000;
/** An id goes onto a command line. */
const SESSION_ID = /^\w[\w.-]{0,199}$/;

/**
 * Takes up what the conductor has said since the last call. It reads the agent's transcript and never the screen,
 * where the text of other panes stands beside the agent's own words.
 */
export async function readReplies(podium: Podium, pane: Pane): Promise<void> {
  const { store } = podium;
  const { session, entries } = await unread(podium, pane.uid);
  const last = entries.at(-1);
  if (!session || !last) return;

  let about = store.state.read?.session === session ? store.state.read.about : undefined;
  const said = new Map<number, ConversationEntry[]>();
  for (const entry of entries) {
    // What is typed at the desk belongs to no entry of the log.
    if (entry.kind === 'user') about = entryIdIn(entry.text);
    if (entry.kind === 'assistant') for (const need of needsIn(entry.text)) raiseNeed(podium, need);
    const isReply = entry.kind === 'assistant' || entry.kind === 'error';
    if (isReply && about !== undefined) said.set(about, [...(said.get(about) ?? []), entry]);
  }
  const agent = store.state.launch?.agent ?? '';
  store.together(() => {
    for (const [id, replies] of said) takeReply(podium, store.find(id), replies);
    if (about !== undefined && said.get(about)?.at(-1) === last) endTurn(podium, about);
    if (SESSION_ID.test(session)) store.update({ session: { agent, id: session } });
    store.update({ read: { session, position: last.position, about } });
  });
}

async function unread(
  podium: Podium,
  uid: string,
): Promise<{ session?: string; entries: ConversationEntry[] }> {
  const { read } = podium.store.state;
  const entries: ConversationEntry[] = [];
  let page: Conversation | undefined;
  do {
    const before = page?.earlier ?? undefined;
    page = await conversationsOf(podium.core)
      .read(uid, { limit: PAGE_ENTRIES, before })
      .catch(() => undefined);
    if (!page) return { entries: [] };
    const position = read && read.session === page.facts.session_id ? read.position : -1;
    const fresh = page.entries.filter((entry) => entry.position > position);
    entries.unshift(...fresh);
    if (fresh.length < page.entries.length) break;
  } while (page.earlier !== null);
  return { session: page.facts.session_id, entries };
}

/** A reply shows that the entry has arrived, whatever a crash had left of its state. */
function endTurn({ store }: Podium, id: number): void {
  store.amend(id, { state: 'done', reason: undefined });
  if (store.state.awaited?.id === id) store.update({ awaited: undefined });
}

function takeReply(podium: Podium, entry: Entry | undefined, replies: readonly ConversationEntry[]): void {
  if (!entry) return;
  const { store, bulletins } = podium;
  const written = replies.map(({ text }) => text).join('\n\n');
  const text = withNames(written, linksIn(podium, written));
  const reply = cutStart([entry.reply, text].filter(Boolean).join('\n\n'), MAX_REPLY_LENGTH);
  store.amend(entry.id, { reply });
  if (entry.kind === 'ask') {
    podium.replied({ request_ids: entry.requestId ? [entry.requestId] : [], text });
  } else if (replies.at(-1)?.kind === 'error') {
    // The model has heard none of it, so the next heartbeat tells it again.
    store.update({ told: undefined });
  } else {
    const id = `check ${entry.at} ${replies[0]?.id}`;
    bulletins.post({ id, kind: 'heartbeat', title: 'The conductor has checked', text });
  }
}
