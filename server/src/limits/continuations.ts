import { randomUUID } from 'node:crypto';
import type { ContinueRequest } from '@beckon/shared/protocol/input';
import type { Continuation, Pane } from '@beckon/shared/protocol/pane';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import type { Access } from '../access/access.ts';
import type { Caller } from '../access/caller.ts';
import type { Settings } from '../config/settings.ts';
import type { Core } from '../core.ts';
import { RelayError } from '../relay-error.ts';
import { startsShellCommand } from '../replies/plans/message.ts';
import type { ContinuationStore, StoredContinuation } from './continuation-store.ts';

/** A long timer would stand still while the machine sleeps. */
const TICK_MS = 1000;
/** Agents print a reset time without its seconds. */
const AFTER_RESET_MS = 60_000;
/** The longest limits are monthly. */
const MAX_DAYS_AHEAD = 32;
/** An outcome that needs nothing from anyone is shown this long. Any other stays until it is dismissed. */
const GOOD_NEWS_MS = 12 * 60 * 60 * 1000;
const USUAL_TEXT = 'Continue where you left off.';

export interface ContinuationParts {
  readonly core: Core;
  readonly access: Access;
  readonly store: ContinuationStore;
  readonly settings: Pick<Settings, 'readOnly' | 'input'>;
  readonly warn: (message: string) => void;
}

/** Messages that the relay sends once a usage limit has reset. The ledger sees to it that each is typed once. */
export class Continuations {
  readonly #parts: ContinuationParts;
  readonly #underWay = new Map<string, Promise<void>>();
  readonly #timer = setInterval(() => this.#tick(), TICK_MS);

  constructor(parts: ContinuationParts) {
    this.#parts = parts;
    parts.access.onRevoked(() => this.#tick());
    parts.core.subscribe((event) => {
      if (event.event !== 'reply_update') return;
      const sent = parts.store.get(event.uid);
      const isLateNews = sent?.reply_id === event.reply_id && sent.state === 'delivered';
      if (isLateNews) this.#save({ ...sent, state: event.state });
    });
  }

  schedule(id: string, { turn_id: turnId, at, text = USUAL_TEXT }: ContinueRequest, caller: Caller): Pane {
    const { core, settings } = this.#parts;
    const pane = core.panes.get(id);
    if (settings.input === 'answers_only') {
      throw new RelayError('answers_only', 'This relay types nothing but answers to open questions.');
    }
    this.#refuseIfSending(pane);
    if (pane.turn_id !== turnId)
      throw new RelayError('stale_turn', 'The agent has taken another turn.', pane);
    if (!pane.usage_limit) throw new RelayError('not_waiting', 'This pane shows no usage limit.', pane);
    if (startsShellCommand(text))
      throw new RelayError('invalid', 'text: a shell command cannot be sent later.');

    const due = at ? Date.parse(at) : Date.parse(pane.usage_limit.resets_at ?? '') + AFTER_RESET_MS;
    if (Number.isNaN(due))
      throw new RelayError('invalid', 'at: the agent gave no reset time, so one is needed.');
    if (due > Date.now() + MAX_DAYS_AHEAD * 24 * 60 * 60 * 1000) {
      throw new RelayError('invalid', `at: the time is over ${MAX_DAYS_AHEAD} days away.`);
    }
    const sender = { device: caller.name, deviceId: caller.device?.id ?? null };
    const message = { at: new Date(due).toISOString(), text, reply_id: randomUUID() };
    this.#save({ uid: pane.uid, turnId, ...sender, ...message, state: 'scheduled' });
    return core.panes.get(pane.uid);
  }

  /** Cancels what is scheduled, or dismisses its outcome. Gives it as it stood, so that a late cancel shows. */
  remove(id: string): Continuation {
    const pane = this.#parts.core.panes.get(id);
    this.#refuseIfSending(pane);
    if (!pane.continuation) throw new RelayError('not_found', 'No message is scheduled for this pane.');
    this.#remove(pane.uid);
    return pane.continuation;
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await Promise.all(this.#underWay.values());
  }

  #refuseIfSending(pane: Pane): void {
    if (pane.continuation?.state !== 'sending') return;
    throw new RelayError('already_answered', 'The message is being typed already.', pane);
  }

  #tick(): void {
    for (const continuation of this.#parts.store.all()) {
      try {
        if (!this.#underWay.has(continuation.uid)) this.#advance(continuation);
      } catch (error) {
        this.#parts.warn(`a message for after a usage limit: ${(error as Error).message}`);
      }
    }
  }

  #advance(continuation: StoredContinuation): void {
    const { uid, state, at } = continuation;
    const pane = this.#paneOf(uid);
    const overdueMs = Date.now() - Date.parse(at);
    const needsNobody = (state === 'confirmed' || state === 'dropped') && !pane?.usage_limit;
    if (!pane || (needsNobody && overdueMs > GOOD_NEWS_MS)) {
      this.#remove(uid);
      return;
    }
    const reason = state === 'scheduled' ? this.#reasonToDrop(continuation, pane) : undefined;
    if (reason) this.#save({ ...continuation, state: 'dropped', reason });
    // One that was being sent when the relay died gets the ledger's outcome, or its first try.
    const isDue = state === 'sending' || (state === 'scheduled' && overdueMs >= 0);
    if (reason || !isDue || pane.status === 'detached') return;

    this.#save({ ...continuation, state: 'sending' });
    const sending = this.#send(continuation)
      .catch((error: Error) => this.#parts.warn(error.message))
      .finally(() => this.#underWay.delete(uid));
    this.#underWay.set(uid, sending);
  }

  #paneOf(uid: string): Pane | undefined {
    try {
      return this.#parts.core.panes.get(uid);
    } catch (error) {
      if (error instanceof RelayError) return undefined;
      throw error;
    }
  }

  #reasonToDrop({ deviceId, turnId }: StoredContinuation, pane: Pane): string | undefined {
    if (deviceId !== null && !this.#parts.access.devices.has(deviceId)) return 'Its device was revoked.';
    if (hasEnded(pane)) return 'The pane has closed.';
    const hasMovedOn = pane.status !== 'detached' && pane.turn_id !== turnId;
    return hasMovedOn ? 'The agent has taken another turn since.' : undefined;
  }

  async #send(continuation: StoredContinuation): Promise<void> {
    const { core, settings } = this.#parts;
    const { uid, text, turnId, reply_id, device } = continuation;
    const sender = { device, mayWrite: !settings.readOnly };
    const outcome = await core.replies.message(uid, { text, turn_id: turnId, reply_id }, sender).then(
      ({ state }) => ({ state }),
      (error: Error) => ({ state: 'refused', reason: error.message }) as const,
    );
    this.#save({ ...continuation, ...outcome });
  }

  #save(continuation: StoredContinuation): void {
    this.#parts.store.save(continuation);
    this.#parts.core.panes.refresh(continuation.uid);
  }

  #remove(uid: string): void {
    this.#parts.store.remove(uid);
    this.#parts.core.panes.refresh(uid);
  }
}
