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
  /** The script that it runs, if it is an interpreter: `codex` under `node`. */
  readonly script?: string;
  readonly tty: TtyState;
}

export interface Option extends OptionDetail {
  readonly label: string;
  /** It ends the turn, and its text goes as the next message. */
  readonly thenMessage?: boolean;
}

/** Screen rows, both ends included. */
export interface RowRange {
  readonly top: number;
  readonly bottom: number;
}

/** The answer is typed where the cursor waits. */
export interface LineEntry {
  readonly kind: 'line';
  /** What to type for each option, or for yes and then no. Empty for text. */
  readonly replies: readonly string[];
  /** Whether Enter follows, where the prompt's shape says so. Otherwise the tty decides. */
  readonly enter?: boolean;
  /** The reader is behind `ssh` or the like, so the local tty says nothing about it. */
  readonly remote?: boolean;
}

/** "Press Enter to continue". */
export interface PauseEntry {
  readonly kind: 'pause';
  /** The key that the prompt offers for not going on. */
  readonly cancel?: KeyName;
}

/** Yes and no side by side, one of them lit. */
export interface ToggleEntry {
  readonly kind: 'toggle';
  readonly value: boolean;
  /** The key that lights the other one. */
  readonly flip: KeyName;
}

export interface ListEntry {
  readonly kind: 'list';
  /** Where the cursor is, counting the options and any Submit row. Left out while no cursor shows. */
  readonly focus?: number;
  /** For each option, the digit that picks or ticks it at once, if there is one. */
  readonly digits: readonly (string | undefined)[];
  /** The cursor is in an option's text field, which would take digits as text. */
  readonly editing?: boolean;
  /** How many options stand above the Submit row, if there is one. Enter on those only ticks them. */
  readonly submitAt?: number;
  /** The options stand side by side. */
  readonly horizontal?: boolean;
  /** Radio buttons in a form: Space picks one, and only then Enter submits. */
  readonly picksWithSpace?: boolean;
  /** More options come into sight as the cursor moves. */
  readonly scrolls?: boolean;
  /** The keys that open a note on an option, leave a multi-select's field, and submit its ticks. */
  readonly keys?: { readonly note?: KeyName; readonly leave_field?: KeyName; readonly submit?: KeyName };
  /** It is drawn above the composer, which still has the keys. */
  readonly behindComposer?: boolean;
}

/** A focused text field that its program draws. */
export interface FieldEntry {
  readonly kind: 'field';
  readonly multiline: boolean;
  /** The option that turned into this field, and the prompt that stood above the options. */
  readonly of?: { readonly option: number; readonly prompt: string };
  /** It asks what to do in place of what was just refused. */
  readonly isReason?: boolean;
}

/** Asked in an agent's last message, and answered by the next one. */
export interface MessageEntry {
  readonly kind: 'message';
  readonly replies: readonly string[];
}

/** Its program fetches the answer as data, and says when it has taken it. */
export interface HandedEntry {
  readonly kind: 'handed';
  /** What it gets for each option, or for yes and then no. */
  readonly selections: readonly string[];
}

/** How a question takes its answer. */
export type Entry =
  LineEntry | PauseEntry | ToggleEntry | ListEntry | FieldEntry | MessageEntry | HandedEntry;

export interface Question {
  readonly type: InputType;
  readonly prompt: string;
  readonly context: string;
  /** The context, less the preamble that an agent puts before a command. */
  readonly subject?: string;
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
  readonly entry: Entry;
  /** Which of several questions it is, in words. */
  readonly step?: string;
  /** The key that must first move the focus to it. */
  readonly focusKey?: KeyName;
}

export interface Composer {
  readonly rows: RowRange;
  /** The draft is only the agent's stand-in for a paste, such as "[Pasted text #1]". */
  readonly holdsPaste?: boolean;
  /** An Enter that comes sooner after a paste is taken for part of it. */
  readonly enterPauseMs?: number;
  /** Its shell mode outlasts a command, until `!` is typed again. */
  readonly modeStays?: boolean;
  /** Puts the draft aside, from where the agent brings it back. */
  readonly stashKey?: KeyName;
}

export interface Reading {
  readonly agent: string | null;
  readonly status: 'running' | 'waiting_input' | 'idle' | 'error';
  readonly detail?: 'thinking' | 'tool' | 'possibly_waiting';
  /** One line: the question, what the program is doing, the error, or the agent's last words. */
  readonly summary: string;
  /** The program says that it has finished a turn, whether or not that was seen to begin. */
  readonly hasFinished?: boolean;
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
  /** The error is a usage limit. These are its words, which may say when it resets. */
  readonly usageLimit?: string;
  /** Keys that decide nothing, and bring a folded question or further options into sight. */
  readonly reveal?: { readonly label: string; readonly keys: readonly KeyName[] };
  /** Names the run of an agent that is read from its events. Another name is another turn. */
  readonly run?: string;
  /** That agent has exited, and its outcome is shown while a shell has the terminal. */
  readonly hasExited?: boolean;
  /** The rule that gave this reading, and the rows that it went by. */
  readonly why?: { readonly rule: string; readonly rows?: RowRange };
}
