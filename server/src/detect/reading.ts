import type { KeyName } from '@beckon/shared/protocol/keys';
import type { InputType, OptionDetail } from '@beckon/shared/protocol/pane';
import type { Screen } from '../terminal/screen.ts';

/** What the foreground program does with its terminal. Any part may be unknown. */
export interface TtyState {
  /** read: blocked reading the terminal. poll: waiting on it among other things. none: not watching it. */
  readonly input: 'read' | 'poll' | 'none' | 'unknown';
  readonly canonical?: boolean;
  readonly echo?: boolean;
}

/** All that detection may look at. */
export interface Observation {
  /** Already redacted. */
  readonly screen: Screen;
  /** Empty unless a program set one. */
  readonly title: string;
  /** The foreground program's name. Behind `ssh` or `docker exec` it says nothing about what runs. */
  readonly command: string;
  readonly tty: TtyState;
}

export interface Option extends OptionDetail {
  readonly label: string;
}

/** Screen rows, both ends included. */
export interface RowRange {
  readonly top: number;
  readonly bottom: number;
}

export interface Question {
  readonly type: InputType;
  readonly prompt: string;
  readonly context: string;
  readonly options: readonly Option[];
  readonly multi: boolean;
  readonly secret: boolean;
  readonly partial: boolean;
  /**
   * line: printed once, with the cursor waiting after it; any later line feed ends the asking.
   * dialog: drawn, and perhaps redrawn, by a program that moves the cursor about.
   */
  readonly form: 'line' | 'dialog';
  /** Everything that tells this question from another. Cursor moves, ticks, spinners and timers are left out. */
  readonly fingerprint: string;
  /** Where it stands, from its context to its last option. These rows are checked again as the keys are sent. */
  readonly rows: RowRange;
  /** Pieces of text, as on the screen, that show in every frame while it stands. Whitespace is ignored. */
  readonly witnesses: readonly string[];
  /** How old it must be before it takes a key. */
  readonly settleMs: number;
}

export interface Composer {
  readonly rows: RowRange;
}

export interface Reading {
  readonly agent: string | null;
  readonly status: 'running' | 'waiting_input' | 'idle' | 'error';
  readonly detail?: 'thinking' | 'tool' | 'possibly_waiting';
  /** One line: the question, what the program is doing, the error, or the agent's last words. */
  readonly summary: string;
  /** Set exactly when the status is `waiting_input`. */
  readonly question?: Question;
  /** Set when the agent's composer is on screen, also behind a dialog. */
  readonly composer?: Composer;
  /** What was typed at the desk, into the composer or the question's field, and not yet sent. */
  readonly draft?: string;
  /** The newest message from the user that the agent shows. */
  readonly lastMessage?: string;
  /** The title without the agent's decoration. */
  readonly title?: string;
  readonly model?: string;
  readonly permissionMode?: string;
  /** The keys that stop this agent's turn, pressed one after another. */
  readonly interruptKeys?: readonly KeyName[];
}
