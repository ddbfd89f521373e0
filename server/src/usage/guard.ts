import type { Pane } from '@beckon/shared/protocol/pane';
import type { Budget } from '@beckon/shared/protocol/usage';
import type { Core } from '../core.ts';
import type { Bulletins } from '../notify/bulletin.ts';
import { RelayError } from '../relay-error.ts';
import type { Budgets } from './budgets.ts';
import type { Notes } from './notes.ts';

/** Its name in the audit. */
const BUDGET = { device: 'budget', mayWrite: true };
/** A refusal is audited too, so a pane that keeps refusing is given up for the turn. */
const MAX_REFUSALS = 3;

export interface GuardParts {
  readonly core: Pick<Core, 'replies'>;
  readonly budgets: Budgets;
  readonly notes: Notes;
  readonly bulletins: Bulletins;
  /** The user chose it, and the relay may type. */
  readonly interrupts: boolean;
}

/** Acts on the budgets: gives each alert once, and interrupts each agent once. */
export class Guard {
  readonly #parts: GuardParts;
  readonly #refusals = new Map<string, { turn: string; count: number }>();

  constructor(parts: GuardParts) {
    this.#parts = parts;
  }

  alert(): void {
    const { budgets, interrupts } = this.#parts;
    const effect = interrupts
      ? 'No task that it covers starts, and its agents are interrupted.'
      : 'No task that it covers starts.';
    for (const budget of budgets.list()) {
      const { state, text, kind, name } = budget;
      const id = `budget:${budgets.keyOf(budget)}:${state}`;
      const task = kind === 'task' ? name : undefined;
      if (state === 'near') this.#post(id, 'Budget nearly used up', text, task);
      if (state === 'spent') this.#post(id, 'Budget used up', `${text} ${effect}`, task);
    }
    for (const model of budgets.unpricedModels) {
      const text = `${model || 'A model'} has no known price, so no budget counts it. Add one under usage.prices in config.yaml.`;
      this.#post(`budget:unpriced:${model}`, 'Spending outside the budgets', text);
    }
  }

  /** A pane that asks a question is left alone until it works again. The ledger checks that once more. */
  async interrupt({ uid, agent, status, turn_id }: Pane, spent: readonly Budget[]): Promise<void> {
    const { core, budgets, notes, interrupts } = this.#parts;
    if (!interrupts || !agent || status !== 'running') return;
    const refused = this.#refusals.get(uid);
    const count = refused?.turn === turn_id ? refused.count : 0;
    const marks = spent
      .map((budget) => `stopped:${uid}:${budgets.keyOf(budget)}`)
      .filter((mark) => !notes.get(mark));
    if (marks.length === 0 || count >= MAX_REFUSALS) return;
    // Noted first: after a crash in between, nothing is typed a second time.
    for (const mark of marks) notes.set(mark, true);
    try {
      await core.replies.interrupt(uid, { turn_id }, BUDGET);
    } catch (error) {
      for (const mark of marks) notes.remove(mark);
      this.#refusals.set(uid, { turn: turn_id, count: count + 1 });
      if (!(error instanceof RelayError)) throw error;
    }
  }

  forget(uid: string): void {
    this.#refusals.delete(uid);
  }

  #post(id: string, title: string, text: string, task?: string): void {
    const { notes, bulletins } = this.#parts;
    if (notes.get(id)) return;
    bulletins.post({ id, kind: 'budget', title, text, task });
    notes.set(id, true);
  }
}
