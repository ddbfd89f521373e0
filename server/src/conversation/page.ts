import type {
  Conversation,
  ConversationEntry,
  ConversationQuery,
} from '@beckon/shared/protocol/conversation';
import { type Held, type History, sizeOf } from './history.ts';

/** A page ends early when its entries are long. */
const MAX_PAGE_CHARACTERS = 400_000;

export type PageQuery = Omit<ConversationQuery, 'conversation_id'> & { limit: number };
type Page = Pick<Conversation, 'entries' | 'earlier' | 'cursor' | 'more'>;

export function pageOf(history: History, { before, after, q, limit }: PageQuery): Page {
  const all = history.all().filter(({ entry }) => !q || holds(entry, q.toLowerCase()));
  if (after !== undefined) {
    const changed = all.filter(({ revision }) => revision > after).sort((a, b) => a.revision - b.revision);
    const page = firstOf(changed, limit, ({ revision }) => revision);
    const more = page.length < changed.length;
    const cursor = more ? (page.at(-1)?.revision ?? after) : history.cursor;
    return { entries: inOrder(page, all), earlier: null, cursor, more };
  }
  const above = all.filter(({ entry }) => before === undefined || entry.position < before).reverse();
  const page = firstOf(above, limit, ({ entry }) => entry.position);
  const earlier = page.length < above.length ? (page.at(-1)?.entry.position ?? null) : null;
  return { entries: inOrder(page, all), earlier, cursor: history.cursor, more: false };
}

/** A page never ends between two entries of one key, as no cursor could point there. */
function firstOf(held: readonly Held[], limit: number, keyOf: (held: Held) => number): Held[] {
  const page: Held[] = [];
  let characters = 0;
  for (const one of held) {
    const last = page.at(-1);
    const isFull = page.length >= limit || characters >= MAX_PAGE_CHARACTERS;
    if (last && isFull && keyOf(last) !== keyOf(one)) break;
    page.push(one);
    characters += sizeOf(one.entry);
  }
  return page;
}

function inOrder(page: readonly Held[], all: readonly Held[]): ConversationEntry[] {
  const chosen = new Set(page);
  return all.filter((one) => chosen.has(one)).map(({ entry }) => entry);
}

function holds({ text, tool }: ConversationEntry, sought: string): boolean {
  return [text, tool?.summary, tool?.output].some((part) => part?.toLowerCase().includes(sought));
}
