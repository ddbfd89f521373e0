import type { KeyName } from '@beckon/shared/protocol/keys';
import type { Reading } from '../../detect/reading.ts';

/** `text` arrives as if typed. `paste` is bracketed if the program asked for that. */
export type Keystroke = { readonly key: KeyName } | { readonly text: string } | { readonly paste: string };

/** Keystrokes that are checked against the screen and sent together. */
export interface Step {
  readonly keystrokes: readonly Keystroke[];
  /** What the screen must show first, such as the effect of the step before. Waited for, briefly. */
  readonly when?: (reading: Reading) => boolean;
  /**
   * An answer's steps go only to the asking that it was written for. Set this where an earlier step
   * turns the question into another, such as a row into a text field; `when` must then know that one.
   */
  readonly followsOn?: boolean;
  /**
   * The step before may have been enough, as where only the screen can tell whether a key needs Enter.
   * If the asking has ended and `when` is false, the step is left out and the reply is still whole.
   */
  readonly optional?: boolean;
  /** The keystrokes go one at a time, round and round, each after the last one's effect, until this holds. None goes if it holds at once. */
  readonly until?: (reading: Reading) => boolean;
  /** A pause once `when` holds, after which it is checked again, for programs that take quick keys for a paste. */
  readonly pauseMs?: number;
}
