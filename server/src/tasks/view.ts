import type { Phase, Task, TaskSession } from '@beckon/shared/protocol/tasks';
import { diffIdOf } from '../changes/snapshot.ts';
import type { TaskBrief } from './api.ts';
import { isUnderWay } from './approval/steps.ts';
import { budgetWords } from './budget-hold.ts';
import {
  artifactOf,
  hasFailed,
  hasFolder,
  hasSucceeded,
  openRun,
  type Run,
  sessionOf,
  type TaskRecord,
  waitsForReply,
} from './record.ts';
import { cut, cutStart, titleOf } from './wording.ts';
import type { Workshop } from './workshop.ts';

const PHASES: readonly Phase[] = ['brainstorm', 'plan', 'execute', 'review'];
/** Of each long text, in lists and events. */
const BRIEF_LENGTH = 500;
/** These cannot wait for a workspace to start. */
const NEED_FILES: Task['actions'] = ['approve', 'test', 'finish', 'resume', 'fork'];

export function viewOf(shop: Workshop, task: TaskRecord, { isWhole }: { isWhole: boolean }): Task {
  const { id, revision, project, msg, agent, status, time, since, device, place, changes, tests, approval } =
    task;
  const length = isWhole ? Number.POSITIVE_INFINITY : BRIEF_LENGTH;
  const run = openRun(task);
  const after = shop.store.after(id);
  const isStopped =
    status !== 'done' && Boolean(place?.workspace && shop.rooms.find(place.workspace)?.isStopped);
  const isDecided = status === 'review' || (hasSucceeded(task) && project !== null) || approval !== undefined;
  return {
    ...{ id, revision, project, msg, title: titleOf(msg), agent, status, time, since, device },
    phase: isDecided ? 'review' : task.phase,
    phases: project === null ? ['brainstorm'] : PHASES.slice(PHASES.indexOf(task.firstPhase)),
    branch: place?.git?.name ?? task.wantedBranch ?? null,
    base: place?.git?.base ?? null,
    worktree: hasFolder(task) ? task.place.folder : null,
    workspace: place?.workspace,
    workspace_stopped: isStopped || undefined,
    skills: [...task.skills],
    mcps: [...task.mcps],
    tmuxSession: run?.tmuxSession ?? null,
    pane_id: run?.paneId ?? null,
    uid: run?.uid ?? null,
    agentStatus: task.agentStatus,
    parentTask: task.parent?.id ?? null,
    after,
    ...waitOf(shop, task, after),
    usage: shop.spending.usageOf(id),
    ready: task.offer?.isReady === true && !isUnderWay(task),
    diff: changes?.counts ?? null,
    diff_id: task.offer?.id ?? null,
    tests: tests
      ? {
          state: tests.state,
          command: tests.command,
          duration: Math.round(tests.durationMs / 100) / 10,
          outdated: status === 'running' || !changes || !tests.diffIds.includes(diffIdOf(changes)),
          output: cutStart(tests.output, length),
        }
      : null,
    on_approve:
      approval?.mode ?? (project === null ? null : (shop.projects.find(project)?.on_approve ?? null)),
    approval: approval?.step ?? null,
    commit: task.commit ?? null,
    pull_request: task.pullRequest ?? null,
    outcome: task.outcome ?? null,
    problem: task.problem ?? null,
    actions: actionsOf(shop, task).filter((action) => !isStopped || !NEED_FILES.includes(action)),
    sessions: task.runs.map((one) => sessionViewOf(one, length)),
    decisions: task.decisions.map((decision) => ({ ...decision, text: cut(decision.text, length) })),
  };
}

export function briefOf({ id, project, msg, time }: TaskRecord): TaskBrief {
  return { id, project, title: titleOf(msg), createdAt: Date.parse(time) };
}

export function actionsOf({ launchers, projects }: Workshop, task: TaskRecord): Task['actions'] {
  const { status, offer, approval, project, runs } = task;
  if (isUnderWay(task)) return [];
  const isOpen = offer !== undefined && !approval?.isMerged;
  const canResume = !openRun(task) && sessionOf(task) !== undefined && launchers.can(task.agent, 'resume');
  const hasEndedIdly = task.problem?.kind === 'agent' && hasFailed(task) && task.changes?.counts.files === 0;
  const possible: Record<Task['actions'][number], boolean> = {
    start: status === 'backlog' && !task.isWanted,
    approve: isOpen && !approval,
    reject: isOpen,
    push: approval !== undefined,
    test: isOpen && status === 'review' && Boolean(projects.find(project ?? '')?.test),
    finish: task.phase === 'execute' && (waitsForReply(task) || hasEndedIdly),
    retry: hasFailed(task),
    resume: canResume && hasFolder(task) && (hasFailed(task) || (isOpen && !approval)),
    fork: runs.length > 0 && task.place?.state !== 'made',
    convert: project === null && artifactOf(task) !== undefined && (isOpen || hasSucceeded(task)),
    cancel: status !== 'done',
    delete: status === 'done' || (status === 'backlog' && runs.length === 0),
  };
  return (Object.keys(possible) as Task['actions']).filter((action) => possible[action]);
}

/** It waits, or would after a rejection. */
export function showsBudget({ status, offer }: TaskRecord): boolean {
  return status === 'backlog' || offer !== undefined;
}

function waitOf(
  shop: Workshop,
  task: TaskRecord,
  after: string[],
): Pick<Task, 'waits_for' | 'held_by' | 'budget' | 'budget_kind'> {
  const { store, spending } = shop;
  const budget = showsBudget(task) ? budgetWords(shop, task) : undefined;
  const spent = budget ? { budget, budget_kind: spending.spentBudgetOf(task)?.kind } : {};
  if (task.status !== 'backlog')
    return { waits_for: waitsForReply(task) ? 'reply' : null, held_by: [], ...spent };
  const isBehind = after.some((id) => !hasSucceeded(store.get(id)));
  const held_by = isBehind ? store.allEarlier(task.id).filter((id) => hasFailed(store.get(id))) : [];
  if (!task.isWanted || isBehind) return { waits_for: task.isWanted ? 'tasks' : 'start', held_by };
  return { waits_for: budget ? 'budget' : 'place', held_by, ...spent };
}

function sessionViewOf(run: Run, length: number): TaskSession {
  const { id, phase, summary, startedAt, endedAt, artifact } = run;
  return {
    id,
    phase,
    status: endedAt === undefined ? 'active' : 'complete',
    started_at: new Date(startedAt).toISOString(),
    duration: Math.max(0, Math.round(((endedAt ?? Date.now()) - startedAt) / 100) / 10),
    summary,
    tmuxSession: run.tmuxSession ?? null,
    claudeSessionId: run.sessionId ?? null,
    uid: run.uid ?? null,
    artifact: artifact === undefined ? null : cut(artifact, length),
    output: cut(run.output, length),
  };
}
