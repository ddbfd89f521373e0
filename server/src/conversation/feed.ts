import type { Core } from '../core.ts';
import type { Message } from '../events/hub.ts';
import type { Feed } from '../events/stream.ts';
import { RelayError } from '../relay-error.ts';
import type { Conversations } from './conversations.ts';

/** A look at a file's size. Watching it instead would miss network disks and SQLite's log. */
const READ_EVERY_MS = 400;
/** Finding the transcript anew costs more, and a pane that changes its conversation redraws. */
const LOCATE_EVERY_MS = { redrawn: 1000, still: 4000 };

/** Tells one client that a pane's conversation has changed. It reads nothing until someone has asked for it. */
export class ConversationFeed implements Feed {
  readonly #uid: string;
  readonly #wake: () => void;
  readonly #unwatch: () => void;
  readonly #loaded: () => Conversations | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isAsked = false;
  #isRedrawn = false;
  #isDue = false;
  #locatedAt = 0;
  #stamp = '';

  constructor(core: Core, loaded: () => Conversations | undefined, uid: string, wake: () => void) {
    this.#uid = uid;
    this.#wake = wake;
    this.#loaded = loaded;
    this.#unwatch = core.logs.watch(uid, () => {
      this.#isRedrawn = true;
    });
    this.#schedule();
  }

  take(): Message | undefined {
    if (!this.#isDue) return undefined;
    this.#isDue = false;
    return { event: { event: 'conversation', uid: this.#uid } };
  }

  close(): void {
    this.#unwatch();
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #schedule(): void {
    this.#timer = setTimeout(async () => {
      await this.#look();
      if (this.#timer) this.#schedule();
    }, READ_EVERY_MS);
  }

  async #look(): Promise<void> {
    const conversations = this.#loaded();
    this.#isAsked ||= conversations?.holds(this.#uid) ?? false;
    if (!conversations || !this.#isAsked) return;

    const locate =
      performance.now() - this.#locatedAt >= LOCATE_EVERY_MS[this.#isRedrawn ? 'redrawn' : 'still'];
    if (locate) {
      this.#locatedAt = performance.now();
      this.#isRedrawn = false;
    }
    // The client hears of a dismissed pane by pane_removed, and of a fault when it reads.
    const stamp = await conversations
      .stamp(this.#uid, { locate })
      .catch((error: Error) => (error instanceof RelayError ? this.#stamp : error.message));
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    this.#isDue = true;
    this.#wake();
  }
}
