import type { SourceStatus } from '@beckon/shared/protocol/pane';
import type { RemoteServer } from '../core.ts';
import type { Reading, RowRange, TtyState } from '../detect/reading.ts';
import type { Keystroke } from '../replies/plans/step.ts';
import type { TerminalState } from '../terminal/emulator.ts';
import type { Screen } from '../terminal/screen.ts';
import type { Snapshot } from '../terminal/snapshot.ts';

/** Something that has panes: it yields their output and takes input for them. */
export interface Source {
  readonly name: string;
  readonly status: SourceStatus;
  /** When a key was last pressed in any of its clients, on whatever pane. 0 while none is attached. */
  readonly deskActiveAt: number;
  /** Resolves once the panes that exist have been offered to the listener. */
  start(listener: SourceListener): Promise<void>;
  /** With `release`, takes away all that would go on recording. Gives the number of panes that had that. */
  stop(options: { release: boolean }): Promise<number>;
}

export interface SourceListener {
  /** Gives where the pane's output goes, unless another source has that pane already. */
  found(feed: Feed): Sink | undefined;
  /** For a pane that an earlier run recorded and this one does not watch: where the rest of its output goes. */
  recordingOf(instance: string): Recording | undefined;
  /** The user does not want this pane watched. */
  excluded(instance: string): void;
  /** All the panes that can be reached have been offered. Those of an earlier run are closed unless they exist. */
  listed(instances: Pick<ReadonlySet<string>, 'has'>): void;
  statusChanged(): void;
}

export interface PaneFacts {
  /** Names this pane among all that any source ever had. */
  readonly instance: string;
  readonly paneId: string;
  /** The program's own name for its session. */
  readonly sessionId?: string;
  readonly session: string;
  readonly window: string;
  readonly windowIndex: number;
  readonly title: string;
  readonly cwd: string;
  readonly command: string;
  readonly attach: string | null;
  /** The process that the pane was opened for, if that is one of this machine. */
  readonly pid?: number;
  readonly desk?: Desk;
  readonly cols: number;
  readonly rows: number;
  /** The program has ended, though the pane is still there. */
  readonly dead: boolean;
  readonly exitCode?: number;
  /** The latest moment at which someone may have pressed a key in this pane; 0 if nobody is attached. */
  readonly deskActiveAt: number;
}

/** Where a person finds the pane. */
export type Desk =
  | { readonly kind: 'tmux'; readonly socket: string | undefined; readonly pane: string }
  /** Behind a command prefix. Nothing that it names is of this machine. */
  | { readonly kind: 'remote'; readonly server: RemoteServer; readonly pane: string }
  | {
      readonly kind: 'terminal';
      /** The device of the tab, and its TERM_PROGRAM. */
      readonly tty: string | undefined;
      readonly program: string | undefined;
      /** The proxy, whose ancestors lead to the tab's shell. */
      readonly pid: number;
    }
  | {
      readonly kind: 'editor';
      /** The shell of one of its terminals, and the editor's name. Both are a reporter's word. */
      readonly pid: number;
      readonly program: string | undefined;
    }
  /** A reporter in a container. Its folder is not of this machine. */
  | { readonly kind: 'confined'; readonly source: string }
  /** A reporter on this machine. It or one of its ancestors may have a terminal. */
  | { readonly kind: 'process'; readonly pid: number };

/** One pane of a source. */
export interface Feed {
  readonly facts: PaneFacts;
  /** Hands the sink the output that has come so far. Gives false if that is more than one turn's work. */
  drain(): boolean;
  /** Everything before `position` is stored, so the source can let go of it. */
  consumed(position: Position): void;
  /** Cheap: no process is started. Terminal modes are those of the last `inspect`, while they still hold. */
  glance(): Glance;
  /** The source's own word on the pane. Undefined if the pane is gone or its program has ended. */
  inspect(): Promise<Sight | undefined>;
  /** The branch that is checked out in a folder. Gives undefined if the folder is one of this machine. */
  branchOf?(folder: string): Promise<string | null> | undefined;
  /** The user wants the pane gone. It closes, if nobody is known to be behind it. */
  dismiss?(): void;
}

export interface Glance {
  /** Changes when another program takes the terminal. */
  readonly job: string;
  /** The leader of its process group, if that is a process of this machine. */
  readonly pid?: number;
  /** The same for a pane of a remote source, on its machine. */
  readonly farPid?: number;
  /** The script that the program runs, where that is known. */
  readonly script?: string;
  readonly tty: TtyState;
  /** The source's own reading, which stands in for that of the screen. */
  readonly told?: Reading;
}

/** A place in a pane's output. */
export interface Position {
  readonly stream: string;
  readonly segment: number;
  readonly offset: number;
}

export const ENDED_UNSEEN = 'This pane ended while it was out of reach, so its last output may be missing.';

/** Takes a pane's output. */
export interface Recording {
  /** How far the output that was taken so far reaches. */
  readonly position: Position | undefined;
  output(bytes: Buffer, end: Position): void;
  gap(reason: string): void;
  /** Stores all that was taken, at once. */
  store(): void;
}

export interface Sink extends Recording {
  /** `from` is where the stream goes on, if there is one. Gives false to ask for a deeper snapshot. */
  snapshot(snapshot: Snapshot, from: Position | undefined): boolean;
  /** From here on the pane's output is being recorded. */
  ready(): void;
  /** There was output that only snapshots will tell of. */
  unseenOutput(): void;
  factsChanged(): void;
  /** Something other than output has changed how the pane reads. */
  readAgain(): void;
  /** For a source that knows where in the output the size changed. */
  resize(cols: number, rows: number): void;
  /** Out of reach, the pane is `detached` and takes no input. */
  setReachable(isReachable: boolean): void;
  /** Every second or two. */
  tick(): void;
  closed(ending?: Ending): void;
}

/** How a program ended, where its source knows. */
export interface Ending {
  readonly exitCode: number;
  /** What the user should hear of: it shows as an error or as a finished turn until it is seen. */
  readonly news?: 'failed' | 'finished';
  /** If that is not now. */
  readonly at?: number;
}

/** A pane at one moment. */
export interface Sight extends Glance {
  readonly facts: PaneFacts;
  /** The sink gets the pane's output itself, and not just snapshots. */
  readonly streamed: boolean;
  /** Not redacted. Left out by a source that has only the output, so that the sink's model is all there is. */
  readonly terminal?: { readonly state: TerminalState; readonly screen: Screen };
  /** The terminal collects a line, and Ctrl-U empties that without the program knowing. */
  readonly canKillLine: boolean;
  /** The rows above the screen. With a row's number, a position that scrolling keeps. Left out with `terminal`. */
  readonly rowsAbove?: number;
  /** Why the pane takes no input. */
  readonly inputDisabled?: string;
  /** It has no keys. */
  readonly takesAnswersOnly?: boolean;
  /**
   * For `replies` alone. Types, unless the pane is no longer as in this sight: its program, its cursor and
   * the text of `rows`. Check and typing are one step. Gives whether it typed; if it throws, nobody knows.
   */
  type(keystrokes: readonly Keystroke[], guard: TypingGuard): Promise<boolean>;
}

export interface TypingGuard {
  /** Left out, the screen may have moved on: only the pane and its program must be the same. */
  readonly rows?: readonly RowRange[];
  /** The asking that is answered, for a source that tells later whether the answer was taken. */
  readonly promptId?: string;
}
