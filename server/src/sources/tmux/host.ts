import type { SourceStatus } from '@beckon/shared/protocol/pane';
import type { Glance, PaneFacts, Position, Recording } from '../source.ts';
import type { Tty } from '../tty-watch.ts';
import type { Capture } from './capture.ts';
import type { Client, Listing, PaneRow } from './listing.ts';
import type { Tmux } from './tmux.ts';

/** The machine that a tmux server is on: this one, or one behind a command prefix. */
export interface TmuxHost {
  readonly name: string;
  readonly tmux: Tmux;
  /** Has a shell of its own, so that a reply never waits behind the capture of a long history. */
  readonly urgentTmux: Tmux;
  /** The most history that is taken over from tmux. */
  readonly maxHistoryRows: number;
  /** The longest that listings may lie apart while nothing changes. */
  readonly longestRestMs: number;
  /** Only for a host that can be out of reach. */
  readonly link?: HostLink;
  open(events: HostEvents): void;
  /** Gives undefined when no server runs. */
  list(): Promise<Listing | undefined>;
  /** Throws on a capture that is too large to be taken in. */
  admit?(capture: Capture): void;
  instanceOf(paneKey: string): string;
  factsOf(row: PaneRow, clients: readonly Client[]): PaneFacts;
  /** `changed` is for a watch that learns of a change only after it was asked. */
  watchTty(changed: () => void): PaneTty;
  /** `beckon run` has this terminal, and reports on its program. */
  isProxied(tty: string): boolean;
  /** Left out where the folder is one of this machine. */
  branchOf?(folder: string): Promise<string | null>;
  createSpool(paneKey: string): PaneSpool | Promise<PaneSpool>;
  /** Goes on where the recording stopped. Gives undefined if that is not a place in this spool. */
  resume(spool: PaneSpool, recording: Recording): PanePipe | undefined;
  /** The pane's spools from earlier runs. */
  claim(paneKey: string): PaneSpool[];
  /** Stores and removes the spools that no pane has claimed. */
  closeLeftovers(recordingOf: (instance: string) => Recording | undefined): Promise<unknown>;
  close(options: { release: boolean }): void | Promise<void>;
}

export interface HostLink {
  /** How the source stands while there is no connection. */
  readonly absence: Pick<SourceStatus, 'state' | 'message'> | undefined;
  /** How long to wait before the next try. */
  readonly retryInMs: number;
  /** Fails all that waits, and connects no more. */
  cut(): void;
}

export interface HostEvents {
  /** There may be a new pane. */
  terminalOpened(): void;
  lost(): void;
}

export interface PaneTty {
  glance(row: Tty): Glance;
  inspect(row: Tty): Promise<Glance & { canKillLine: boolean }>;
}

/** closed: tmux closed the pipe. died: the writer was killed, or could not write. */
export type WriterState = 'starting' | 'running' | 'closed' | 'died';

export interface PaneSpool {
  readonly name: string;
  readonly paneKey: string;
  /** For `pipe-pane`. */
  readonly pipeCommand: string;
  /** Its writer was seen at work by this run, and not just by an earlier one. */
  readonly hasBeenSeenRunning: boolean;
  writerState(): WriterState;
  /** For a spool whose `writerState` is only what was last heard. */
  refresh?(): Promise<void>;
  remove(): void;
}

export interface PipeEvents {
  stirred(): void;
  /** The writer has ended: the pane may have closed. */
  ended(): void;
  failed(error: unknown): void;
}

/** Follows a spool, and hands what comes to a recording. */
export interface PanePipe {
  readonly spool: PaneSpool;
  follow(events: PipeEvents): void;
  /** Gives false if more is left than one turn's worth, which later turns will read. */
  drain(): boolean;
  /** For a pipe that cannot be read at once: fetches a turn's worth, from after all that was asked before. */
  fetch?(): Promise<void>;
  consumed(position: Position): void;
  /** For a pipe that tmux has closed: stores the rest, and removes the spool. If it fails, it can be tried again. */
  finish(): Promise<void>;
  /** Stops reading. The writer goes on. */
  leave(): void;
}
