import { setTimeout as sleep } from 'node:timers/promises';
import type { KnownPane } from '../panes/known-pane.ts';
import type { Moment } from '../panes/pane-state.ts';
import { RelayError } from '../relay-error.ts';
import type { Intent, Plan } from './intent.ts';
import type { Step } from './plans/step.ts';

const MAX_DESK_WAIT_MS = 10_000;
/** How long a step waits for the screen that it needs. */
const STEP_WAIT_MS = 3000;
const RETRY_MS = 25;
const REPLAN_MS = 100;
/** For a step that is repeated. */
const MAX_PRESSES = 60;
const NO_EFFECT_MS = 150;
/** Before its first press, for the step before it to show. */
const SETTLE_MS = 1000;

export type Delivery =
  | { readonly state: 'delivered'; readonly plan: Plan; readonly last: Moment }
  | { readonly state: 'incomplete' | 'unknown' };

/**
 * Types a reply, step by step, each only if the pane is still as it was just read. A refusal is thrown,
 * and means that nothing was typed. `beforeFirstKey` is called once, and must have stored the reply on return.
 */
export async function deliver(
  pane: KnownPane,
  intent: Intent,
  beforeFirstKey: (plan: Plan, moment: Moment) => void,
): Promise<Delivery> {
  const start = await begin(pane, intent, beforeFirstKey);
  if (!start) return { state: 'unknown' };

  let last = start.moment;
  for (const [index, step] of start.plan.steps.entries()) {
    if (index === 0 && !step.until) continue;
    const result = step.until
      ? await repeat(pane, start.plan, step, { last, pressed: index === 0 ? 1 : 0 })
      : await goOn(pane, start.plan, step);
    if (result === 'left_out') break;
    if (typeof result === 'string') return { state: result };
    last = result;
  }
  return { state: 'delivered', plan: start.plan, last };
}

/** Plans anew on every try, since the keys may depend on where a cursor is. Gives undefined if nobody knows. */
async function begin(
  pane: KnownPane,
  intent: Intent,
  beforeFirstKey: (plan: Plan, moment: Moment) => void,
): Promise<{ plan: Plan; moment: Moment } | undefined> {
  const deskDeadline = performance.now() + MAX_DESK_WAIT_MS;
  let deadline: number | undefined;
  for (let isStored = false; ; ) {
    const moment = await inspect(pane);
    if (!moment) throw intent.tooLate();
    const plan = withoutWhatHolds(intent.plan(moment), moment);
    if (moment.sight.inputDisabled) throw new RelayError('input_disabled', moment.sight.inputDisabled);
    if (moment.sight.takesAnswersOnly && intent.action !== 'answer')
      throw new RelayError(
        'input_disabled',
        'This session has no terminal. It takes only answers to its questions.',
      );

    const deskWait = untilDeskIsQuiet(moment);
    if (deskWait > 0 && performance.now() + deskWait > deskDeadline) {
      throw new RelayError('desk_busy', 'Someone is typing in this pane at the desk.');
    }
    const planWait = Math.min((plan.notBefore ?? 0) - Date.now(), REPLAN_MS);
    const wait = Math.max(deskWait, untilSettled(moment), planWait);
    if (wait > 0) {
      await sleep(wait);
      continue;
    }

    const [step] = plan.steps;
    if (step && (step.when?.(moment.reading) ?? true)) {
      if (!isStored) beforeFirstKey(plan, moment);
      isStored = true;
      const typed = await type(moment, plan, step.until ? nthPress(step, 0) : step);
      if (typed !== false) return typed && { plan, moment };
    }
    deadline ??= performance.now() + STEP_WAIT_MS;
    if (performance.now() > deadline)
      throw new RelayError('stale_screen', 'The screen never held still enough to type into.');
    await sleep(RETRY_MS);
  }
}

function withoutWhatHolds(plan: Plan, { reading }: Moment): Plan {
  const first = plan.steps.findIndex((step) => !step.until?.(reading));
  return { ...plan, steps: plan.steps.slice(Math.max(first, 0)) };
}

/** Gives the moment at which the step was typed. */
async function goOn(
  pane: KnownPane,
  plan: Plan,
  step: Step,
): Promise<Moment | 'left_out' | 'incomplete' | 'unknown'> {
  // A busy program counts the pause from when it has drawn the step before, not from when that was sent.
  let pauseMs = step.optional ? 0 : (step.pauseMs ?? 0);
  if (step.optional) await sleep(step.pauseMs ?? 0);
  for (
    let deadline = performance.now() + STEP_WAIT_MS;
    performance.now() <= deadline;
    await sleep(RETRY_MS)
  ) {
    const moment = await inspect(pane).catch(() => undefined);
    const isReady = moment !== undefined && step.when?.(moment.reading) !== false;
    const holds = moment !== undefined && plan.holds?.(moment, step) !== false;
    if (step.optional && !holds && !isReady) return 'left_out';
    if (!moment || untilDeskIsQuiet(moment) > 0) break;
    if (!isReady || !(holds || step.optional)) continue;
    if (pauseMs > 0) {
      await sleep(pauseMs);
      deadline = performance.now() + STEP_WAIT_MS;
      pauseMs = 0;
      continue;
    }
    const typed = await type(moment, plan, step);
    if (typed !== false) return typed ? moment : 'unknown';
  }
  return 'incomplete';
}

async function repeat(
  pane: KnownPane,
  plan: Plan,
  step: Step,
  { last, pressed }: { last: Moment; pressed: number },
): Promise<Moment | 'left_out' | 'incomplete' | 'unknown'> {
  // Of several keys, some may have nothing to do.
  const patience = step.keystrokes.length > 1 ? NO_EFFECT_MS : STEP_WAIT_MS;
  for (let before = last, count = pressed; count < MAX_PRESSES; count++) {
    const now = await afterEffect(pane, before, count === 0 ? SETTLE_MS : patience);
    if (!now) return 'incomplete';
    if (step.until?.(now.reading)) return before;
    if (count > 0 && step.keystrokes.length === 1 && markOf(now) === markOf(before)) return 'incomplete';
    const result = await goOn(pane, plan, nthPress(step, count));
    if (typeof result === 'string') return result;
    before = result;
  }
  return 'incomplete';
}

function nthPress(step: Step, count: number): Step {
  const at = count % step.keystrokes.length;
  return { ...step, keystrokes: step.keystrokes.slice(at, at + 1), pauseMs: count === 0 ? step.pauseMs : 0 };
}

/** The pane once its cursor, options or draft differ from `before`, or once the wait is over. */
async function afterEffect(pane: KnownPane, before: Moment, waitMs: number): Promise<Moment | undefined> {
  for (const deadline = performance.now() + waitMs; ; await sleep(RETRY_MS)) {
    const now = await inspect(pane).catch(() => undefined);
    if (!now || markOf(now) !== markOf(before) || performance.now() >= deadline) return now;
  }
}

function markOf({ reading: { question, draft } }: Moment): string {
  return JSON.stringify([question?.fingerprint, question?.entry, draft]);
}

async function inspect(pane: KnownPane): Promise<Moment | undefined> {
  if (pane.record.endedAt !== undefined) return undefined;
  const moment = await (pane.isReachable ? pane.live : undefined)?.inspect().catch((error: Error) => {
    throw new RelayError('unreachable', `This pane cannot be reached: ${error.message}.`);
  });
  // It may have become so while it was asked.
  const isDetached = pane.record.endedAt === undefined && !(pane.live && pane.isReachable);
  if (isDetached) throw new RelayError('unreachable', 'This pane is detached: its source cannot reach it.');
  return moment;
}

/** Undefined if the command failed midway: the keys may have gone, and are never sent again on a guess. */
function type(moment: Moment, plan: Plan, step: Step): Promise<boolean | undefined> {
  return moment.sight.type(step.keystrokes, plan.guard(moment)).catch(() => undefined);
}

/** A key pressed at the desk cannot be seen until the program has drawn its effect. */
function untilDeskIsQuiet({ sight, deskQuietMs }: Moment): number {
  return sight.facts.deskActiveAt + deskQuietMs - Date.now();
}

/** A dialog that has only just been drawn drops keys. */
function untilSettled({ reading, asking }: Moment): number {
  if (!reading.question || !asking) return 0;
  const age = Date.now() - asking.openedAt;
  return age < 0 ? 0 : reading.question.settleMs - age;
}
