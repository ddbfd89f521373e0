import type { Pane } from '@beckon/shared/protocol/pane';
import type { ContinuationStore } from './continuation-store.ts';
import { resetTime } from './reset-time.ts';

const MENTIONS_LIMIT = /\b(?:usage limit|quota)\b/i;

/** Adds to a pane when its usage limit resets, and what is to be sent then. */
export class LimitView {
  readonly #store: ContinuationStore;
  readonly #known = new Map<
    string,
    { turnId: string; words: string; resetsAt?: number; inDialog?: number }
  >();

  constructor(store: ContinuationStore) {
    this.#store = store;
  }

  decorate(pane: Pane): Pane {
    const resetsAt = this.#resetOf(pane);
    const stored = this.#store.get(pane.uid);
    if (!pane.usage_limit && !stored) return pane;
    const continuation = stored && {
      at: stored.at,
      text: stored.text,
      device: stored.device,
      reply_id: stored.reply_id,
      state: stored.state,
      reason: stored.reason,
    };
    const usageLimit = pane.usage_limit && {
      ...pane.usage_limit,
      resets_at: resetsAt === undefined ? undefined : new Date(resetsAt).toISOString(),
      continue_at: stored?.state === 'scheduled' ? stored.at : undefined,
    };
    return { ...pane, usage_limit: usageLimit, continuation };
  }

  /** For a pane that is gone. */
  forget(uid: string): void {
    this.#known.delete(uid);
  }

  /** Gemini CLI gives the time in a dialog, and not again in the error that follows. */
  #resetOf({ uid, agent, turn_id: turnId, since, usage_limit, context, prompt }: Pane): number | undefined {
    const asked = agent && prompt !== undefined ? `${context}\n${prompt}` : '';
    const words = usage_limit?.text ?? (MENTIONS_LIMIT.test(asked) ? asked : undefined);
    if (words === undefined) return undefined;
    const before = this.#known.get(uid);
    const earlier = before?.turnId === turnId ? before : undefined;
    if (earlier?.words === words) return earlier.resetsAt;
    const resetsAt = resetTime(words, Date.parse(since)) ?? earlier?.inDialog;
    this.#known.set(uid, { turnId, words, resetsAt, inDialog: usage_limit ? earlier?.inDialog : resetsAt });
    return resetsAt;
  }
}
