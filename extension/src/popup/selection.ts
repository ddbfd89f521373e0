import { SETTLE_MS } from '@beckon/shared/ui/tap-guard';
import type { Item } from './items.ts';

/**
 * Which item the keys act on. It starts on the first. It moves on by itself only after the person's own answer,
 * and only to a question that was in the list when they gave it.
 */
export class Selection {
  key: string | undefined;
  private isUntouched = true;
  private hasBegun = false;
  /** The keys of the questions to go on to, once the selected one has been answered from here. */
  private successors: readonly string[] = [];
  private movedAt = Number.NEGATIVE_INFINITY;

  /** False just after it has moved on, when a key may still be meant for the question before. */
  get isSteady(): boolean {
    return performance.now() - this.movedAt > SETTLE_MS;
  }

  /** Call with every new list. `wanted` is a `prompt_id` to start on. */
  follow(items: readonly Item[], isSettled: boolean, wanted?: string): void {
    if (!this.hasBegun && this.isUntouched) {
      const asked = items.find(({ pane }) => wanted && pane.prompt_id === wanted);
      // What stands in for a stored question that has gone is not what the person saw as the popup opened.
      const first = this.key === undefined ? items[0] : undefined;
      this.key = (asked ?? first)?.key ?? this.key;
    }
    this.hasBegun ||= isSettled;
    const current = items.find(({ key }) => key === this.key);
    const next = this.successors.find((key) => items.some((item) => item.key === key && !item.isQueued));
    if (this.key === undefined || (current && !(current.isQueued && next))) return;
    this.choose(next);
    this.movedAt = performance.now();
  }

  choose(key: string | undefined): void {
    if (key !== this.key) this.successors = [];
    this.key = key;
    this.isUntouched = false;
    this.movedAt = Number.NEGATIVE_INFINITY;
  }

  move(items: readonly Item[], step: 1 | -1): void {
    const at = items.findIndex(({ key }) => key === this.key);
    const to = at < 0 ? (step > 0 ? 0 : items.length - 1) : at + step;
    this.choose(items[to]?.key ?? this.key);
  }

  /** The person has answered this item. */
  answered(items: readonly Item[], key: string): void {
    const questions = items.filter(({ kind }) => kind === 'question').map((item) => item.key);
    const at = questions.indexOf(key);
    this.choose(key);
    this.successors = [...questions.slice(at + 1), ...questions.slice(0, at)];
  }
}
