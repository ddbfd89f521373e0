import type { Readable, Writable } from 'node:stream';
import { RelayError } from '../relay-error.ts';

/** Where an agent's files lie and its commands run: this machine, or a workspace. */
export interface Machine {
  /** Undefined for this machine. */
  readonly workspace: string | undefined;
  readonly home: string;
  /** Where Beckon keeps worktrees and launches there. */
  readonly stateFolder: string;
  /** The variables that a command gets unless it is given others. A workspace adds its own. */
  readonly env: NodeJS.ProcessEnv;
  readonly files: Files;
  /** A program that is missing gives exit code 127. Throws only if the command did not run to its end. */
  run(argv: readonly string[], options?: RunOptions): Promise<Ran>;
  /** A command of this machine that runs `argv` there. */
  reach(argv: readonly string[]): readonly string[];
}

export interface RunOptions {
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: string | Readable;
  /** Takes standard output, in place of the result. */
  readonly output?: Writable;
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

export interface Ran {
  readonly exitCode: number;
  /** Less the last line end, as is `stderr`. */
  readonly stdout: string;
  readonly stderr: string;
}

export interface Files {
  exists(path: string): Promise<boolean>;
  isFolder(path: string): Promise<boolean>;
  /** Nothing for a folder that is not there. */
  list(folder: string): Promise<string[]>;
  /** The start of a plain file. Nothing for a link, or what is not there. */
  read(path: string, maxBytes: number): Promise<Buffer | undefined>;
  makeFolder(path: string): Promise<void>;
  /** With its folder. Only its owner can read it, and it is never seen half-written. */
  write(path: string, content: string): Promise<void>;
  remove(path: string): Promise<void>;
}

export const NOT_FOUND = 127;

/** Nothing can be done there just now. It may pass. */
export class OutOfReach extends RelayError {
  constructor(message: string) {
    super('unreachable', message);
  }
}
