// A task whose agent a budget has stopped waits in the backlog, and its agent is told to go on once there is room.
import type { Pane } from '@beckon/shared/protocol/pane';
import { GO_ON } from './prompts.ts';
import { type Offer, type Run, type TaskRecord, withRun, workingStatus } from './record.ts';
import { stepId, type Workshop } from './workshop.ts';

/** A turn that ends later than this after an interrupt has gone on, and ended by itself. */
const STOPS_WITHIN_MS = 15_000;
const STOPPED = 'A budget stopped its agent.';
const HANDED_BACK = 'The prompt is back in its composer, to be sent again.';

export function wasRefused({ spending }: Workshop, task: TaskRecord, { brake }: Run): boolean {
  // The mark alone may be that of an errand, long ago.
  return brake !== undefined && spending.spentBudgetOf(task) !== undefined;
}

/** A task's own budget never comes back, so there the work that it has is offered, and not shut away. */
export function waitsAfterInterrupt(
  shop: Workshop,
  task: TaskRecord,
  { brake }: Run,
  { since }: Pane,
  offer?: Offer,
): boolean {
  if (brake?.how !== 'interrupted' || Date.parse(since) - brake.at > STOPS_WITHIN_MS) return false;
  return !offer?.isReady || shop.spending.spentBudgetOf(task)?.kind !== 'task';
}

export function held(task: TaskRecord, run: Run, pane: Pane, noted: Partial<Run>): Partial<TaskRecord> {
  const isHandedBack = run.brake?.how === 'interrupted' && !run.brake.hadDraft;
  const stopped = { handedBack: isHandedBack ? pane.draft : undefined };
  return {
    ...withRun(task, run.id, { ...noted, isResting: false, brake: undefined }),
    status: 'backlog',
    isWanted: true,
    offer: undefined,
    approval: undefined,
    next: { kind: 'feedback', text: GO_ON, device: 'budget', replyId: stepId(task.id, 'go-on'), stopped },
  };
}

export function stopOf({ next }: TaskRecord): { readonly handedBack?: string } | undefined {
  return next?.kind === 'feedback' ? next.stopped : undefined;
}

/** The user has set its agent to work again. */
export function released(task: TaskRecord): Partial<TaskRecord> {
  return { status: workingStatus(task), next: undefined };
}

/** The spent budget that covers the task, what it did, and the way out. */
export function budgetWords({ spending }: Workshop, task: TaskRecord): string | undefined {
  const budget = spending.spentBudgetOf(task);
  const stop = stopOf(task);
  if (!budget) return undefined;
  return [stop && STOPPED, stop?.handedBack && HANDED_BACK, budget.text, budget.way_out]
    .filter(Boolean)
    .join(' ');
}
