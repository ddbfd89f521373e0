import type { OnApprove } from '@beckon/shared/protocol/projects';
import type { Outcome, Phase, Task, TaskStatus } from '@beckon/shared/protocol/tasks';
import type { IconName } from '@beckon/shared/ui/icons';
import { spendInWords } from '@beckon/shared/usage/words';

export const STATUS_NAMES: Record<TaskStatus, string> = {
  backlog: 'Backlog',
  planning: 'Planning',
  running: 'Running',
  review: 'Review',
  done: 'Done',
};

export const PHASE_NAMES: Record<Phase, string> = {
  brainstorm: 'Brainstorm',
  plan: 'Plan',
  execute: 'Execute',
  review: 'Review',
};

export interface State {
  readonly label: string;
  readonly icon: IconName;
  /** Only `waiting` wants the person. */
  readonly tone: 'waiting' | 'working' | 'good' | 'bad' | 'quiet';
}

const OUTCOMES: Record<Outcome, State> = {
  merged: { label: 'Merged', icon: 'done', tone: 'good' },
  pushed: { label: 'Pushed', icon: 'done', tone: 'good' },
  pull_request: { label: 'Pull request', icon: 'done', tone: 'good' },
  accepted: { label: 'Accepted', icon: 'done', tone: 'good' },
  failed: { label: 'Failed', icon: 'alert', tone: 'bad' },
  cancelled: { label: 'Cancelled', icon: 'closed', tone: 'quiet' },
};

const APPROVAL_STEPS = {
  commit: 'Committing',
  merge: 'Merging',
  push: 'Pushing',
  pull_request: 'Opening the pull request',
  clean_up: 'Cleaning up',
};

export function stateOf(task: Task): State {
  const { outcome, approval, agentStatus, status } = task;
  // A brainstorm that became work is accepted too, and may have a project.
  if (outcome === 'accepted' && task.project && task.phase !== 'brainstorm')
    return { ...OUTCOMES.accepted, label: 'Done, no change' };
  if (outcome) return OUTCOMES[outcome];
  if (approval && (approval === 'held' || task.actions.includes('push'))) {
    return { label: task.problem ? 'Push stopped' : 'Push held', icon: 'away', tone: 'waiting' };
  }
  if (approval) return { label: APPROVAL_STEPS[approval], icon: 'running', tone: 'working' };
  if (task.workspace_stopped) return { label: 'Workspace stopped', icon: 'idle', tone: 'quiet' };
  if (agentStatus === 'waiting') return { label: 'Asks you', icon: 'maybe', tone: 'waiting' };
  if (task.ready)
    return {
      label: status === 'review' ? 'Review ready' : `${documentName(task)} ready`,
      icon: 'audit',
      tone: 'waiting',
    };
  if (task.held_by.length > 0) return { label: 'Held', icon: 'alert', tone: 'bad' };
  if (task.waits_for === 'budget') return { label: 'Over budget', icon: 'alert', tone: 'bad' };
  if (status === 'backlog')
    return { label: task.waits_for === 'start' ? 'Backlog' : 'Queued', icon: 'idle', tone: 'quiet' };
  if (agentStatus === 'error') return { label: 'Agent error', icon: 'alert', tone: 'bad' };
  if (task.waits_for === 'reply') return { label: 'Your turn', icon: 'maybe', tone: 'waiting' };
  return {
    label: task.phase === 'brainstorm' ? 'Brainstorming' : STATUS_NAMES[status],
    icon: 'running',
    tone: 'working',
  };
}

export function documentName({ phase }: Pick<Task, 'phase'>): string {
  return phase === 'brainstorm' ? 'Design' : 'Plan';
}

/** A decision is possible also before it is asked for, such as on a brainstorm's last message. */
export function isUndecided({ actions }: Task): boolean {
  return actions.includes('approve') || actions.includes('reject');
}

export function hasSucceeded({ outcome }: Task): boolean {
  return outcome !== null && outcome !== 'failed' && outcome !== 'cancelled';
}

/** Why a task in the backlog has not started, or what its agent last said to the person. Else empty. */
export function waitWords(task: Task, find: (id: string) => Task | undefined): string {
  if (task.waits_for === 'reply') return task.sessions.at(-1)?.summary || 'Its agent waits for your reply.';
  if (task.status !== 'backlog') return '';
  if (task.held_by.length > 0) {
    const fate = (id: string) => `${id} ${find(id)?.outcome === 'cancelled' ? 'was cancelled' : 'failed'}`;
    return `Held, because ${task.held_by.map(fate).join(' and ')}.`;
  }
  if (task.waits_for === 'budget')
    return `${task.budget} This task then ${task.sessions.length > 0 ? 'goes on' : 'starts'} by itself.`;
  if (task.waits_for === 'place') return 'Waits for a free place among the agents.';
  if (task.waits_for === 'start') return 'Waits for you to start it.';
  const open = task.after.filter((id) => find(id)?.status !== 'done');
  return open.length > 0 ? `Waits for ${open.join(' and ')}.` : '';
}

const APPROVE_LABELS: Record<OnApprove, string> = {
  merge: 'Approve and merge',
  push: 'Approve and push',
  pr: 'Approve and open a PR',
  merge_and_push: 'Approve, merge and push',
};

/** Names all that the tap will do. */
export function approveLabel({ on_approve }: Task, hold: boolean): string {
  if (!on_approve) return 'Approve';
  if (!hold || on_approve === 'merge') return APPROVE_LABELS[on_approve];
  return on_approve === 'merge_and_push' ? APPROVE_LABELS.merge : 'Approve and commit';
}

/** How far an approval has come that stands before its push. */
export function heldWords({ on_approve, base }: Task): string {
  if (on_approve !== 'merge_and_push') return 'It is committed, and waits here.';
  return `It is merged into your local ${base ?? 'base'}, and not pushed.`;
}

/** For the end of a line of facts. */
export function costAfter({ usage }: Task): string {
  return usage ? ` · ${spendInWords(usage)}` : '';
}

export function durationWords(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${Math.floor(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
