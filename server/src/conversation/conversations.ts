import type { Conversation } from '@beckon/shared/protocol/conversation';
import type { History } from './history.ts';
import type { PaneReader } from './locate/locator.ts';
import type { PageQuery } from './page.ts';
import { PaneConversation } from './pane-conversation.ts';

/** Past this, the one that was asked for longest ago is let go. */
const MAX_HELD = 16;
const KEEP_MS = 5 * 60_000;

interface Held {
  readonly conversation: PaneConversation;
  readonly expiry: NodeJS.Timeout;
}

const instances = new WeakMap<PaneReader, Conversations>();

/** The route and the cards share what has been read. */
export function conversationsOf(core: PaneReader): Conversations {
  const conversations = instances.get(core) ?? new Conversations(core);
  instances.set(core, conversations);
  return conversations;
}

/** The conversations that have been asked for lately. Nothing is read but on request. */
export class Conversations {
  readonly #core: PaneReader;
  readonly #held = new Map<string, Held>();

  constructor(core: PaneReader) {
    this.#core = core;
  }

  holds(uid: string): boolean {
    return this.#held.has(uid);
  }

  async read(id: string, query: PageQuery & { conversation_id?: string }): Promise<Conversation> {
    return (await this.#refreshed(id, true)).page(query);
  }

  async history(id: string): Promise<History | undefined> {
    return (await this.#refreshed(id, true)).history;
  }

  /** Changes whenever `read` would give something else. */
  async stamp(id: string, { locate }: { locate: boolean }): Promise<string> {
    return (await this.#refreshed(id, locate)).stamp;
  }

  async #refreshed(id: string, locate: boolean): Promise<PaneConversation> {
    const { uid } = this.#core.panes.get(id);
    const known = this.#held.get(uid)?.conversation;
    const conversation = known ?? new PaneConversation(this.#core, uid);
    this.#letGo(uid);
    this.#held.set(uid, { conversation, expiry: setTimeout(() => this.#letGo(uid), KEEP_MS).unref() });
    for (const oldest of [...this.#held.keys()].slice(0, -MAX_HELD)) this.#letGo(oldest);
    await conversation.refresh({ locate: locate || !known });
    return conversation;
  }

  #letGo(uid: string): void {
    clearTimeout(this.#held.get(uid)?.expiry);
    this.#held.delete(uid);
  }
}
