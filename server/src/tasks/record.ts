import type { DiffCounts } from '@beckon/shared/protocol/diff';
import type { OnApprove } from '@beckon/shared/protocol/projects';
import type { AgentPhase, Decision, Outcome, Problem, Task, TaskStatus } from '@beckon/shared/protocol/tasks';
import type { Comparison } from '../changes/snapshot.ts';
import type { TmuxServer } from '../core.ts';
import type { Way } from '../launch/launchers.ts';
import type { Brake } from './api.ts';

/**
 * A task as it is stored. Every step with an effect outside the database is written here before it is taken,
 * under a name by which it can be found again. So a relay that died goes on from the record alone.
 */
export interface TaskRecord {
  readonly id: string;
  readonly revision: number;
  readonly project: string | null;
  readonly msg: string;
  readonly agent: string;
  readonly skills: readonly string[];
  readonly mcps: readonly string[];
  readonly time: string;
  readonly since: string;
  readonly device: string;
  readonly status: TaskStatus;
  readonly firstPhase: AgentPhase;
  readonly phase: AgentPhase;
  readonly agentStatus: Task['agentStatus'];
  /** False keeps it in the backlog. */
  readonly isWanted: boolean;
  readonly wantedBranch?: string;
  readonly parent?: Parent;
  /** The document that this phase starts from. */
  readonly handed?: string;
  readonly place?: Place;
  /** What happens as soon as it has a place among those at work. */
  readonly next?: Next;
  readonly runs: readonly Run[];
  /** What waits for a decision. */
  readonly offer?: Offer;
  /** Its files, when they were last looked at. */
  readonly changes?: Comparison & { readonly counts: DiffCounts };
  readonly tests?: Tests;
  readonly approval?: Approval;
  readonly commit?: string;
  readonly pullRequest?: string;
  readonly outcome?: Outcome;
  readonly problem?: Problem;
  readonly decisions: readonly Decision[];
}

export interface Parent {
  readonly id: string;
  readonly session: string;
  readonly cwd: string;
  /** Left out once the parent's worktree has gone. */
  readonly files?: { readonly base: string; readonly head: string; readonly tree: string };
  /** The document that it was writing. */
  readonly draft?: string;
  /** The fork has a message of its own. */
  readonly hasMessage: boolean;
}

export interface Place {
  /** Names the command that makes it. */
  readonly id: string;
  readonly folder: string;
  /** Within `folder`, for a project that is part of a larger repository. */
  readonly cwd: string;
  readonly state: 'planned' | 'made' | 'set_up' | 'removed';
  /** The files as the set-up command left them, which is not yet any work. */
  readonly setUpTree?: string;
  /** Left out for a brainstorm without a project. */
  readonly git?: Branch;
  /** The workspace that has the folder. Left out for this machine. */
  readonly workspace?: string;
}

export interface Branch {
  /** The project's, on this machine. */
  readonly repository: string;
  /** Its copy in the workspace, to which the worktree belongs. */
  readonly copy?: string;
  readonly name: string;
  readonly base: string;
  readonly start: string;
}

export type Next =
  | { readonly kind: Way }
  | {
      readonly kind: 'feedback';
      readonly text: string;
      readonly replyId: string;
      readonly device: string;
      /** A budget stopped the agent. `handedBack` is the prompt that it then put back into its composer. */
      readonly stopped?: { readonly handedBack?: string };
    };

export interface Run {
  readonly id: string;
  readonly phase: AgentPhase;
  readonly way: Way;
  /** ending: its pane is still to be closed. */
  readonly state: 'launching' | 'active' | 'ending' | 'complete';
  readonly server: TmuxServer;
  readonly startedAt: number;
  readonly endedAt?: number;
  readonly tmuxSession?: string;
  readonly uid?: string;
  readonly paneId?: string;
  readonly sessionId?: string;
  /** The last prompt, until the agent is seen at work on it. `before` names the work as it stood. */
  readonly prompted?: { readonly at: number; readonly before?: string };
  /** It was resumed to be sent the feedback in `next`. */
  readonly awaitsFeedback?: boolean;
  /** The turn whose end has been dealt with. */
  readonly settledTurn?: string;
  /** That turn ended well, and no other has begun. */
  readonly isResting?: boolean;
  /** A budget is stopping the turn, whose end has not been dealt with. */
  readonly brake?: Brake & { readonly at: number };
  readonly summary: string;
  readonly output: string;
  readonly artifact?: string;
}

export interface Offer {
  readonly id: string;
  /** False for the mere last words of an agent that has written no document yet. */
  readonly isReady: boolean;
}

export interface Tests {
  readonly id: string;
  readonly command: string;
  readonly state: 'running' | 'passed' | 'failed';
  /** Of the files before and after, as a test may write some. */
  readonly diffIds: readonly string[];
  readonly durationMs: number;
  readonly output: string;
}

export interface Approval {
  /** Names its commands. A held push that is tried again gets a new one. */
  readonly id: string;
  readonly step: NonNullable<Task['approval']>;
  readonly mode: OnApprove;
  readonly remote: string;
  readonly tree: string;
  readonly message: string;
  readonly hold: boolean;
  readonly isMerged?: boolean;
  /** There was no change, so there is only the clean-up. */
  readonly isEmpty?: boolean;
}

export function openRun({ runs }: TaskRecord): Run | undefined {
  const run = runs.at(-1);
  return run?.state === 'launching' || run?.state === 'active' ? run : undefined;
}

export function withRun({ runs }: TaskRecord, id: string, patch: Partial<Run>): Pick<TaskRecord, 'runs'> {
  return { runs: runs.map((run) => (run.id === id ? { ...run, ...patch } : run)) };
}

/** Marks the open run's pane for closing. */
export function withRunEnded(task: TaskRecord, patch: Partial<Run> = {}): Pick<TaskRecord, 'runs'> {
  return withRun(task, openRun(task)?.id ?? '', { ...patch, state: 'ending', endedAt: Date.now() });
}

export function workingStatus({ phase }: Pick<TaskRecord, 'phase'>): TaskStatus {
  return phase === 'execute' ? 'running' : 'planning';
}

/** Its agent has ended a turn, and nothing is ready. */
export function waitsForReply(task: TaskRecord): boolean {
  return openRun(task)?.isResting === true && !task.offer?.isReady && !task.next && !task.approval;
}

export function hasFailed({ outcome }: TaskRecord): boolean {
  return outcome === 'failed' || outcome === 'cancelled';
}

export function hasSucceeded(task: TaskRecord): boolean {
  return task.outcome !== undefined && !hasFailed(task);
}

export function hasFolder(task: TaskRecord): task is TaskRecord & { place: Place } {
  return task.place?.state === 'made' || task.place?.state === 'set_up';
}

/** The conversation of the phase that it is in. */
export function sessionOf({ runs, phase }: TaskRecord): string | undefined {
  return runs.findLast((run) => run.phase === phase && run.sessionId)?.sessionId;
}

export function artifactOf({ runs, phase }: TaskRecord): string | undefined {
  return runs.findLast((run) => run.phase === phase && run.artifact)?.artifact;
}

export function ended(task: TaskRecord, outcome: Outcome, problem?: Problem): Partial<TaskRecord> {
  const agentStatus = outcome === 'failed' ? 'error' : 'complete';
  const nothingOpen = { next: undefined, offer: undefined, approval: undefined };
  return { ...withRunEnded(task), ...nothingOpen, status: 'done', outcome, problem, agentStatus };
}
