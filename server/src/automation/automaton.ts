import type { AutomationRule, RuleDraft } from '@beckon/shared/protocol/automation';
import type { ReplyOutcome } from '@beckon/shared/protocol/input';
import type { Pane, RuleOffer } from '@beckon/shared/protocol/pane';
import type { Core, NamedAnswer, Sender } from '../core.ts';
import { RelayError } from '../relay-error.ts';
import { draftOf } from './match.ts';
import type { Offers } from './offers.ts';
import type { RuleBook } from './rule-book.ts';

/** Its name in the audit log. */
const AUTOMATION: Sender = { device: 'automation', mayWrite: true };
/** Enough to find a rule's own entry among the refusals of other devices. */
const AUDIT_DEPTH = 100;

export interface AutomatonParts {
  readonly core: Core;
  readonly book: RuleBook;
  readonly offers: Offers;
  readonly readOnly: boolean;
  readonly warn: (message: string) => void;
}

/** Holds the rules against every open question. An asking has one reply id, so the ledger gives it one try. */
export class Automaton {
  readonly #parts: AutomatonParts;
  readonly #countdowns = new Map<string, NodeJS.Timeout>();
  readonly #underWay = new Set<Promise<unknown>>();
  #isStopped = false;

  constructor(parts: AutomatonParts) {
    this.#parts = parts;
    const { core, book, offers } = parts;
    core.subscribe((event) => {
      if (event.event === 'pane_removed') this.#forget(event.uid);
      if (event.event !== 'pane_update') return;
      if (offers.has(event.uid) || (book.isEnabled && event.prompt_id)) this.#reviewSoon(event.uid);
    });
    book.changed = () => this.#reviewAll();
    if (book.isEnabled) this.#reviewAll();
  }

  draft(id: string): RuleDraft {
    const { panes } = this.#parts.core;
    const draft = draftOf(panes.get(id), panes.asked(id));
    if (typeof draft !== 'string') return draft;
    throw new RelayError('invalid', `No rule may answer this question. ${draft}`);
  }

  /** Gives the answer that a card suggested, in the name of whoever tapped it. */
  async take(id: string, promptId: string, ruleId: string, sender: Sender): Promise<ReplyOutcome> {
    const { core } = this.#parts;
    const pane = core.panes.get(id);
    if (this.#wasTried(pane.uid, promptId)) return core.replies.outcome(replyIdFor(promptId));
    const rule = pane.prompt_id === promptId ? this.#ruleFor(pane) : undefined;
    if (rule?.id !== ruleId) throw new RelayError('stale_prompt', 'That suggestion no longer stands.', pane);
    return this.#give(pane.uid, promptId, rule, {
      ...sender,
      device: `${sender.device} (suggested by automation)`,
    });
  }

  cancel(id: string, promptId: string, { device }: Sender): Pane {
    const { core } = this.#parts;
    const pane = core.panes.get(id);
    const state = pane.prompt_id === promptId ? pane.automation?.state : undefined;
    if (state === 'cancelled') return pane;
    const rule = state === 'counting' ? this.#ruleFor(pane) : undefined;
    if (!rule) {
      throw this.#wasTried(pane.uid, promptId)
        ? new RelayError('already_answered', 'The countdown had ended already.', pane)
        : new RelayError('stale_prompt', 'No countdown runs for that question.', pane);
    }
    const note = `${device} cancelled the countdown.`;
    // First, so that it stops even if the disk is full.
    this.#show(pane.uid, promptId, { ...wordsOf(rule), state: 'cancelled', note });
    core.withhold(pane.uid, requestOf(rule, promptId), AUTOMATION, note);
    return core.panes.get(pane.uid);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    for (const timer of this.#countdowns.values()) clearTimeout(timer);
    await Promise.allSettled(this.#underWay);
  }

  #reviewAll(): void {
    for (const { uid } of this.#parts.core.panes.list()) this.#review(uid);
  }

  /** Not within the event, or later listeners would hear of the change before the event itself. */
  #reviewSoon(uid: string): void {
    queueMicrotask(() => this.#guarded(uid, () => this.#review(uid)));
  }

  #guarded(uid: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#forget(uid);
      this.#parts.core.panes.refresh(uid);
      if (!(error instanceof RelayError)) this.#parts.warn(`automation: ${(error as Error).message}`);
    }
  }

  #review(uid: string): void {
    if (this.#isStopped) return;
    const pane = this.#parts.core.panes.get(uid);
    const { prompt_id: promptId, automation: shown } = pane;
    if (shown && isSpent(shown)) return;
    const draft = this.#draftOf(pane);
    if (!promptId || !draft) {
      if (this.#forget(uid)) this.#parts.core.panes.refresh(uid);
      return;
    }
    const rule = this.#parts.book.ruleFor(draft);
    const state = !rule ? 'no_rule' : rule.mode === 'answer' && !rule.paused ? 'counting' : 'suggested';
    if (shown?.state === state && shown.rule_id === rule?.id) return;
    const offer: RuleOffer = rule ? (this.#pastUse(promptId) ?? offerOf(rule, state)) : { state };
    this.#show(uid, promptId, offer);
    if (!rule || offer.state !== 'counting') return;
    const end = (): void => this.#guarded(uid, () => this.#endCountdown(uid, promptId, rule.id));
    this.#countdowns.set(uid, setTimeout(end, rule.countdown_s * 1000));
  }

  /** Nothing is offered while a person's own answer or text is in the pane. */
  #draftOf(pane: Pane): RuleDraft | undefined {
    const { core, book, readOnly } = this.#parts;
    if (!book.isEnabled || readOnly || !pane.prompt_id || pane.answered || pane.draft) return undefined;
    const draft = draftOf(pane, core.panes.asked(pane.uid));
    return typeof draft === 'string' ? undefined : draft;
  }

  #ruleFor(pane: Pane): AutomationRule | undefined {
    const draft = this.#draftOf(pane);
    return draft && this.#parts.book.ruleFor(draft);
  }

  /** What became of this asking's one try, perhaps before a restart. */
  #pastUse(promptId: string): RuleOffer | undefined {
    const entries = this.#parts.core.replies.audit({ prompt_id: promptId, limit: AUDIT_DEPTH });
    const entry = entries.find(({ reply_id }) => reply_id === replyIdFor(promptId));
    if (!entry) return undefined;
    if (entry.state !== 'refused') return { state: 'given' };
    return {
      state: entry.reason === 'cancelled' ? 'cancelled' : 'refused',
      note: entry.message ?? undefined,
    };
  }

  #wasTried(uid: string, promptId: string): boolean {
    const offer = this.#parts.offers.get(uid);
    return (offer?.promptId === promptId && isSpent(offer.shown)) || this.#pastUse(promptId) !== undefined;
  }

  #endCountdown(uid: string, promptId: string, ruleId: string): void {
    const { core, book, warn } = this.#parts;
    const pane = core.panes.get(uid);
    const rule = pane.prompt_id === promptId ? this.#ruleFor(pane) : undefined;
    if (rule?.id !== ruleId || rule.paused) {
      this.#review(uid);
      return;
    }
    this.#show(uid, promptId, { ...wordsOf(rule), state: 'sending' });
    book.countAnswer(rule.id);
    this.#give(uid, promptId, rule, AUTOMATION).catch((error: Error) => {
      if (!(error instanceof RelayError)) warn(`automation: ${error.message}`);
    });
  }

  async #give(uid: string, promptId: string, rule: AutomationRule, sender: Sender): Promise<ReplyOutcome> {
    const { core, offers } = this.#parts;
    const end = (state: RuleOffer['state'], note?: string): void => {
      if (offers.get(uid)?.promptId === promptId)
        this.#show(uid, promptId, { ...wordsOf(rule), state, note });
    };
    this.#show(uid, promptId, { ...wordsOf(rule), state: 'sending' });
    const sending = core.replies.answer(uid, requestOf(rule, promptId), sender);
    this.#underWay.add(sending);
    try {
      const outcome = await sending;
      end('given');
      return outcome;
    } catch (error) {
      end('refused', (error as Error).message);
      throw error;
    } finally {
      this.#underWay.delete(sending);
    }
  }

  #show(uid: string, promptId: string, shown: RuleOffer): void {
    this.#forget(uid);
    this.#parts.offers.set(uid, { promptId, shown });
    this.#parts.core.panes.refresh(uid);
  }

  /** Gives whether there was an offer. */
  #forget(uid: string): boolean {
    clearTimeout(this.#countdowns.get(uid));
    this.#countdowns.delete(uid);
    return this.#parts.offers.delete(uid);
  }
}

function replyIdFor(promptId: string): string {
  return `automation-${promptId}`;
}

function requestOf({ input_type, answer }: AutomationRule, promptId: string): NamedAnswer {
  return { type: input_type, value: answer, prompt_id: promptId, reply_id: replyIdFor(promptId) };
}

function wordsOf({ id, answer }: AutomationRule): Pick<RuleOffer, 'rule_id' | 'answer'> {
  return { rule_id: id, answer };
}

function offerOf(rule: AutomationRule, state: RuleOffer['state']): RuleOffer {
  if (state !== 'counting') return { ...wordsOf(rule), state, note: rule.paused };
  const at = new Date(Date.now() + rule.countdown_s * 1000).toISOString();
  return { ...wordsOf(rule), state, at, countdown_s: rule.countdown_s };
}

function isSpent({ state }: RuleOffer): boolean {
  return state !== 'no_rule' && state !== 'suggested' && state !== 'counting';
}
