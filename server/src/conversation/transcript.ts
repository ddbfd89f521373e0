import type { Disk } from './disk.ts';
import type { History } from './history.ts';

/** An agent's own record of one conversation, which Beckon only reads. */
export interface Transcript {
  readonly history: History;
  /** Grows when the transcript was replaced by one in which the old cursors mean nothing. */
  readonly generation: number;
  /** Takes in what has been written since the last call. */
  refresh(): Promise<void>;
}

/** A transcript that may be a pane's. */
export interface Candidate {
  /** Names it on its machine. */
  readonly key: string;
  readonly sessionId: string;
  readonly modifiedAt: number;
  /** The pane's process has it open, so it is the pane's or was. */
  readonly isHeld?: boolean;
  /** `end` reads only enough to recognise it on a screen. */
  open(extent: 'end' | 'whole'): Transcript;
}

/** The agent's process in a pane. */
export interface AgentProcess {
  /** Of the machine that it runs on. */
  readonly disk: Disk;
  /** It and its descendants in the same job, nearest first. Empty where the system does not tell. */
  readonly pids: readonly number[];
  readonly cwd: string;
  readonly home: string;
  readonly env: Readonly<NodeJS.ProcessEnv>;
  /** Zero when unknown. */
  readonly startedAt: number;
}

/** Where one agent keeps its transcripts. */
export interface Archive {
  /** The session that the process itself says it is in. Its transcript may not have been started yet. */
  current?(process: AgentProcess): Promise<{ candidate: Candidate | undefined } | undefined>;
  /** That of the `reported` session, and those of the process's folder, last written first. */
  candidates(process: AgentProcess, reported: string | undefined): Promise<Candidate[]>;
  /** Its hooks may speak for another pane, so what they report counts only if the screen agrees. */
  readonly misreports?: boolean;
}

/** More agents than anyone runs in one folder. */
export const MAX_CANDIDATES = 16;

/** Where revisions are times, the cursor stays this far back: a change may be written after its time is taken. */
export const SETTLE_MS = 2000;
