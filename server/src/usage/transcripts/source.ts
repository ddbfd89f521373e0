import type { AgentProcess } from '../../conversation/transcript.ts';
import type { Call } from '../call.ts';

/** Where one agent keeps its transcripts, and how the calls are read from them. */
export interface UsageSource {
  rootOf(agent: Surroundings): string;
  /** Those that are not wanted may be left out, to spare a look at each. */
  logsIn(root: string, isWanted: (key: string) => boolean): Promise<CallLog[]>;
}

export type Surroundings = Pick<AgentProcess, 'env' | 'home' | 'cwd'>;

/** One transcript. To read any part of it again is harmless, as each call has an id that lasts. */
export interface CallLog {
  /** Names it on this machine, and holds its session's id or the start of that. */
  readonly key: string;
  readonly createdAt: number;
  readonly modifiedAt: number;
  /** The same while nothing is written. Left out where only reading can tell. */
  readonly version?: string;
  /** Goes on from the cursor of an earlier slice. */
  read(cursor: unknown): AsyncIterable<Slice>;
}

export interface Slice {
  readonly calls: readonly Call[];
  /** It is stored as JSON. */
  readonly cursor: unknown;
}
