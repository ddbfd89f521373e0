import type { Pane } from '@beckon/shared/protocol/pane';
import type { Budget } from '@beckon/shared/protocol/usage';
import type { Core } from '../core.ts';
import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import type { Bulletin, Bulletins } from '../notify/bulletin.ts';
import { RelayError } from '../relay-error.ts';
import type { TaskFeature } from '../tasks/feature.ts';
import type { Budgets } from './budgets.ts';
import type { Chores } from './chores.ts';
import type { Days } from './days.ts';
import type { Notes } from './notes.ts';

/** Its name in the audit. */
const BUDGET = { device: 'budget', mayWrite: true };
/** A refusal is audited too, so a pane that keeps refusing is given up for the turn. */
const MAX_REFUSALS = 5;
/** It doubles with each refusal in a turn. */
const AGAIN_AFTER_MS = 250;
const MINUTE_MS = 60_000;

export interface GuardParts {
  readonly core: Pick<Core, 'replies' | 'panes'>;
  readonly tasks: Pick<TaskFeature, 'noteBrake'>;
  readonly budgets: Budgets;
  readonly days: Days;
  readonly notes: Notes;
  readonly bulletins: Bulletins;
  readonly chores: Chores;
  /** The user chose it, and the relay may type. */
  readonly interrupts: boolean;
  /** A new day has made room. */
  readonly changed: () => void;
}

/** Acts on the budgets: gives each alert once, and interrupts each agent once. */
export class Guard {
  readonly #parts: GuardParts;
  readonly #refusals = new Map<string, { turn: string; count: number }>();

  constructor(parts: GuardParts) {
    this.#parts = parts;
  }

  /** Call it whenever something was spent. */
  check(): void {
    const { core, budgets, days, interrupts } = this.#parts;
    const tight = budgets.list().filter(({ state }) => state !== 'ok');
    if (tight.some(({ kind }) => kind !== 'task')) this.#awaitNewDay(days.of(Date.now()));
    for (const budget of tight) this.#alert(budget);
    for (const model of budgets.unpricedModels) {
      const text = `${model || 'A model'} has no known price, so no budget counts it. Add one under usage.prices in config.yaml.`;
      this.#post({ id: `budget:unpriced:${model}`, title: 'Spending outside the budgets', text });
    }
    if (interrupts && tight.some(({ state }) => state === 'spent'))
      for (const pane of core.panes.list()) this.holdBack(pane);
  }

  /** A pane that asks a question is left alone until it works again. The ledger checks that once more. */
  holdBack(pane: Pane): void {
    const { chores, interrupts } = this.#parts;
    if (interrupts && pane.agent && pane.status === 'running')
      void chores.run('an interrupt', () => this.#interrupt(pane));
  }

  forget(uid: string): void {
    this.#refusals.delete(uid);
  }

  async #interrupt({ uid, task, turn_id, draft }: Pane): Promise<void> {
    const { core, tasks, budgets, notes } = this.#parts;
    const refused = this.#refusals.get(uid);
    const count = refused?.turn === turn_id ? refused.count : 0;
    const allMarks = budgets
      .spentFor({ uid, task })
      .map((budget) => `stopped:${uid}:${budgets.keyOf(budget)}`);
    const marks = allMarks.filter((mark) => !notes.get(mark));
    if (marks.length === 0 || count >= MAX_REFUSALS) return;
    // Noted first: after a crash in between, nothing is typed a second time.
    for (const mark of marks) notes.set(mark, true);
    try {
      tasks.noteBrake(uid, { how: 'interrupted', hadDraft: draft !== undefined });
      await core.replies.interrupt(uid, { turn_id }, BUDGET);
    } catch (error) {
      for (const mark of marks) notes.remove(mark);
      this.#refusals.set(uid, { turn: turn_id, count: count + 1 });
      this.#lookAgain(uid, AGAIN_AFTER_MS * 2 ** count);
      tasks.noteBrake(uid);
      if (!(error instanceof RelayError)) throw error;
    }
  }

  /** The change that caused a refusal was told while the marks stood, and no other may follow. */
  #lookAgain(uid: string, afterMs: number): void {
    const { core, chores } = this.#parts;
    chores.soon(`an interrupt of ${uid}`, afterMs, () => {
      const pane = paneOrNothing(core, uid);
      if (pane) this.holdBack(pane);
    });
  }

  #alert(budget: Budget): void {
    const { budgets, interrupts } = this.#parts;
    const { state, text, kind, name } = budget;
    const about = {
      id: `budget:${budgets.keyOf(budget)}:${state}`,
      task: kind === 'task' ? name : undefined,
    };
    const effect = interrupts
      ? 'No new work starts, and agents at work are interrupted.'
      : 'No new work starts.';
    if (state === 'near') this.#post({ ...about, title: 'Budget nearly used up', text });
    else this.#post({ ...about, title: 'Budget used up', text: `${text} ${effect} ${budget.way_out}` });
  }

  #post(bulletin: Omit<Bulletin, 'kind'>): void {
    this.#parts.bulletins.post({ ...bulletin, kind: 'budget' });
  }

  /** By the minute and not by one long timer, which a machine's sleep would hold up. */
  #awaitNewDay(today: string): void {
    const { chores, days, changed } = this.#parts;
    chores.soon('a new day', MINUTE_MS - (Date.now() % MINUTE_MS), () => {
      if (days.of(Date.now()) === today) this.#awaitNewDay(today);
      else changed();
    });
  }
}
