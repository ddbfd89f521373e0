import type { Decision, Task, TaskAction, taskPatchSchema } from '@beckon/shared/protocol/tasks';
import type * as z from 'zod';
import { diffIdOf } from '../changes/snapshot.ts';
import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import { RelayError } from '../relay-error.ts';
import { committedMessage } from './approval/commit.ts';
import { isUnderWay } from './approval/steps.ts';
import { budgetWords } from './budget-hold.ts';
import { feedbackOf, feedbackPrompt, GO_ON } from './prompts.ts';
import {
  artifactOf,
  ended,
  hasFailed,
  openRun,
  type TaskRecord,
  waitsForReply,
  withRun,
  withRunEnded,
} from './record.ts';
import { testsFor } from './tests.ts';
import { actionsOf } from './view.ts';
import { commitMessageOf, cut } from './wording.ts';
import { findWork } from './work.ts';
import { gitAt, stepId, type Workshop } from './workshop.ts';

const MAX_DECISIONS = 30;
const MAX_DECISION_LENGTH = 20_000;
const MAX_FEEDBACK_BYTES = 100_000;

export type Patch = z.output<typeof taskPatchSchema>;
type Change = (task: TaskRecord) => Partial<TaskRecord>;

const WAITING = { status: 'backlog', isWanted: true, offer: undefined, approval: undefined } as const;
const AFRESH = { ...WAITING, agentStatus: 'idle', outcome: undefined, problem: undefined } as const;

/** Checks an action against the task as it is now, and gives the change to its record. The driver does the rest. */
export async function decide(
  shop: Workshop,
  task: TaskRecord,
  action: TaskAction,
  patch: Patch,
  device: string,
): Promise<Change> {
  requireAction(shop, task, action);
  if (action === 'reject' || action === 'retry' || action === 'resume') requireOwnBudget(shop, task);
  switch (action) {
    case 'start':
      return () => ({ isWanted: true });
    case 'approve':
      return approve(shop, await requireShown(shop, task, patch.diff_id), patch, device);
    case 'reject':
      return reject(shop, await requireShown(shop, task, patch.diff_id), patch, device);
    case 'push':
      return ({ id, approval }) => ({
        approval: approval && { ...approval, id: stepId(id, 'approval'), step: 'push' },
        problem: undefined,
      });
    case 'test':
      return (now) => ({ tests: testsFor(shop, { ...now, tests: undefined }, now.offer?.id ?? '') });
    case 'retry':
      return ({ parent, firstPhase, phase }) => ({
        ...AFRESH,
        next: { kind: parent && phase === firstPhase ? 'fork' : 'start' },
      });
    case 'resume': {
      // By itself a resumed agent only waits, and half-done work would come up for review.
      const goOn = { kind: 'feedback', text: GO_ON, device, replyId: stepId(task.id, 'resume') } as const;
      return (now) => ({ ...AFRESH, next: hasFailed(now) ? goOn : { kind: 'resume' } });
    }
    case 'finish':
      return finish(shop, task, device);
    case 'cancel':
      // What is merged cannot be called off: only its push is.
      return (now) =>
        now.approval?.isMerged
          ? { approval: { ...now.approval, step: 'clean_up' } }
          : ended(now, 'cancelled');
  }
}

export function requireAction(shop: Workshop, task: TaskRecord, action: Task['actions'][number]): void {
  const possible = actionsOf(shop, task);
  if (possible.includes(action)) return;
  const others = possible.length > 0 ? ` Possible now: ${possible.join(', ')}.` : '';
  throw new RelayError('wrong_state', `Cannot ${action} ${task.id}: ${stateInWords(shop, task)}${others}`);
}

/** A day's budget comes back, and the task can wait for it. Its own does not, and its work would be shut away. */
function requireOwnBudget({ spending }: Workshop, task: TaskRecord): void {
  const budget = spending.spentBudgetOf(task);
  if (budget?.kind !== 'task') return;
  throw new RelayError('over_budget', `${budget.text} ${budget.way_out}`);
}

/** Looks at the files again, and refuses if they are not what the user saw. Gives the task as it is then. */
export async function requireShown(
  shop: Workshop,
  task: TaskRecord,
  shown: string | undefined,
): Promise<TaskRecord> {
  const pane = paneOrNothing(shop.core, openRun(task)?.uid);
  if (pane?.status === 'running')
    throw new RelayError('wrong_state', `The agent of ${task.id} is at work again.`);
  const now = await refreshOffer(shop, task);
  // Without an id, what was shown can only be what the task last said of itself.
  if (now.offer?.id === (shown ?? task.offer?.id)) return now;
  const what = task.phase === 'execute' ? 'The files have' : 'The document has';
  throw new RelayError('stale_diff', `${what} changed since that was shown. Look at it again.`);
}

/** Takes up what was changed by hand while the work waited. */
export async function refreshOffer(shop: Workshop, task: TaskRecord): Promise<TaskRecord> {
  if (!task.offer || task.approval) return task;
  const { changes, artifact, offer } = await findWork(shop, task, {
    text: artifactOf(task) ?? '',
    isFinal: false,
  });
  const id = changes ? diffIdOf(changes) : offer?.id;
  if (!id || id === task.offer.id) return task;
  return shop.store.update(task.id, (now) => ({
    ...withRun(now, now.runs.at(-1)?.id ?? '', { artifact }),
    changes,
    offer: { id, isReady: true },
  }));
}

export async function proposedMessage(shop: Workshop, task: TaskRecord): Promise<string> {
  const { place, changes, approval, status, msg } = task;
  if (approval) return approval.message;
  const isOpen = status === 'review' && place && changes;
  const committed = isOpen ? await committedMessage(gitAt(shop, place), changes.tree) : undefined;
  return committed ?? commitMessageOf(msg);
}

export function withDecision(
  { decisions, status, phase }: TaskRecord,
  verdict: Decision['verdict'],
  text: string,
  device: string,
): Pick<TaskRecord, 'decisions'> {
  const decided = status === 'review' ? 'review' : phase;
  const at = new Date().toISOString();
  const decision = { at, device, phase: decided, verdict, text: cut(text, MAX_DECISION_LENGTH) } as const;
  return { decisions: [...decisions, decision].slice(-MAX_DECISIONS) };
}

async function approve(shop: Workshop, task: TaskRecord, patch: Patch, device: string): Promise<Change> {
  if (task.phase !== 'execute')
    return (now) => ({ ...withDecision(now, 'approved', '', device), ...accept(now) });
  const project = shop.projects.get(task.project ?? '');
  const { changes } = task;
  if (!changes?.counts.files)
    throw new RelayError('wrong_state', `${task.id} has no changes left to approve.`);
  const message = (patch.message ?? (await proposedMessage(shop, task))).trim();
  if (!message || message.includes('\0'))
    throw new RelayError('invalid', 'message: expected a commit message.');
  const { on_approve: mode, remote, hold_push } = project;
  const fields = { mode, remote, message, tree: changes.tree, hold: patch.hold ?? hold_push };
  return (now) => ({
    ...withDecision(now, 'approved', message, device),
    approval: { ...fields, id: stepId(task.id, 'approval'), step: 'commit' },
    problem: undefined,
  });
}

async function finish(shop: Workshop, task: TaskRecord, device: string): Promise<Change> {
  if ((await findWork(shop, task)).offer)
    throw new RelayError(
      'stale_diff',
      `${task.id} has changes by now. Have its agent finish them, or cancel it.`,
    );
  const nothing = { mode: 'merge', remote: '', tree: '', message: '', hold: false, isEmpty: true } as const;
  return (now) => ({
    ...withDecision({ ...now, status: 'review' }, 'approved', 'Done with no change.', device),
    ...withRunEnded(now),
    status: 'review',
    outcome: undefined,
    problem: undefined,
    approval: { ...nothing, id: stepId(task.id, 'approval'), step: 'clean_up' },
  });
}

function accept(task: TaskRecord): Partial<TaskRecord> {
  if (task.project === null) return ended(task, 'accepted');
  const phase = task.phase === 'brainstorm' ? 'plan' : 'execute';
  return { ...withRunEnded(task), ...AFRESH, phase, handed: artifactOf(task), next: { kind: 'start' } };
}

function reject(shop: Workshop, task: TaskRecord, { note, comments }: Patch, device: string): Change {
  const feedback = feedbackOf(note, comments);
  if (!feedback) throw new RelayError('invalid', 'note: say what should change, or comment on a line.');
  if (Buffer.byteLength(feedback) > MAX_FEEDBACK_BYTES)
    throw new RelayError('invalid', 'note: with the comments it is longer than 100 kB.');
  const text = feedbackPrompt(shop.templates, task, feedback);
  return (now) => ({
    ...withDecision(now, 'rejected', feedback, device),
    ...WAITING,
    problem: undefined,
    next: { kind: 'feedback', text, device, replyId: stepId(task.id, 'feedback') },
  });
}

function stateInWords(shop: Workshop, task: TaskRecord): string {
  const budget = task.status === 'backlog' && task.isWanted ? budgetWords(shop, task) : undefined;
  return budget ? `it waits for room in a budget. ${budget}` : `${standingOf(task)}.`;
}

function standingOf(task: TaskRecord): string {
  if (isUnderWay(task)) return 'it is being approved';
  if (task.approval) return 'it is approved, and waits to be pushed';
  if (task.outcome) return `it is done (${task.outcome.replace('_', ' ')})`;
  if (task.offer) return 'it waits for your decision';
  if (waitsForReply(task)) return 'its agent waits for your reply, with nothing ready';
  if (task.status !== 'backlog')
    return task.agentStatus === 'error' ? 'its agent has stopped at an error' : 'its agent is at work';
  return task.isWanted ? 'it waits for its turn' : 'it has not been started';
}
