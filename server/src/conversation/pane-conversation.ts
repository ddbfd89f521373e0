import { createHash } from 'node:crypto';
import type { Conversation } from '@beckon/shared/protocol/conversation';
import { RelayError } from '../relay-error.ts';
import type { History } from './history.ts';
import { type Location, Locator, type PaneReader } from './locate/locator.ts';
import { type PageQuery, pageOf } from './page.ts';
import type { Candidate, Transcript } from './transcript.ts';

const NOTHING = { entries: [], earlier: null, cursor: 0, more: false, truncated: false, facts: {} };

/** The conversation that one pane is in now. */
export class PaneConversation {
  readonly #locator: Locator;
  #location: Location = 'none';
  #open: { candidate: Candidate; transcript: Transcript } | undefined;
  #work: Promise<void> = Promise.resolve();

  constructor(core: PaneReader, uid: string) {
    this.#locator = new Locator(core, uid);
  }

  get history(): History | undefined {
    return typeof this.#location === 'string' ? undefined : this.#open?.transcript.history;
  }

  /** Changes whenever a client would read something else. */
  get stamp(): string {
    return this.history ? `${this.#id} ${this.history.changes}` : String(this.#location);
  }

  /** Reads what is new. With `locate`, it first checks which transcript is the pane's. */
  refresh({ locate }: { locate: boolean }): Promise<void> {
    const step = async () => {
      const location = locate ? await this.#locator.locate() : this.#location;
      if (typeof location !== 'string') await this.#read(location);
      this.#location = location;
    };
    // While a remote source is out of reach, what was read before can still be shown.
    const stepOrKeep = () =>
      step().catch((error: unknown) => {
        if (!(error instanceof RelayError && error.code === 'unreachable' && this.history)) throw error;
      });
    this.#work = this.#work.then(stepOrKeep, stepOrKeep);
    return this.#work;
  }

  page(query: PageQuery & { conversation_id?: string }): Conversation {
    const { history } = this;
    if (!history)
      return { ...NOTHING, state: this.#location === 'unsure' ? 'unsure' : 'none', conversation_id: null };
    const isSame = (query.conversation_id ?? this.#id) === this.#id;
    return {
      state: 'found',
      conversation_id: this.#id,
      ...pageOf(history, isSame ? query : { q: query.q, limit: query.limit }),
      truncated: history.truncated,
      facts: { session_id: this.#open?.candidate.sessionId, ...history.facts },
    };
  }

  get #id(): string {
    const name = `${this.#open?.candidate.key} ${this.#open?.transcript.generation}`;
    return createHash('sha256').update(name).digest('hex').slice(0, 16);
  }

  async #read(candidate: Candidate): Promise<void> {
    const isOpen = this.#open?.candidate.key === candidate.key;
    const transcript = (isOpen && this.#open?.transcript) || candidate.open('whole');
    await transcript.refresh();
    this.#open = { candidate, transcript };
  }
}
