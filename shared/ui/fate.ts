import type { ErrorCode } from '../src/protocol/error-codes.ts';
import type { InputAction } from '../src/protocol/input.ts';
import type { ReplyState } from '../src/protocol/pane.ts';

/** What became of a reply. `unheard`: the relay has not answered, so it may have arrived or not. */
export interface Fate {
  readonly state: ReplyState | 'queued' | 'held' | 'sending' | 'unheard' | 'refused';
  /** Why it waits or was refused, in plain words. */
  readonly reason?: string;
}

export interface FateWords {
  readonly label: string;
  readonly detail: string;
  readonly tone: 'good' | 'warn' | 'bad' | 'plain';
}

const CONFIRMED: Record<InputAction, string> = {
  answer: 'Answered',
  message: 'Delivered',
  interrupt: 'Stopped',
  keys: 'Delivered',
};

const REASONS: Partial<Record<ErrorCode, string>> = {
  stale_prompt: 'The question changed before your answer arrived.',
  not_waiting: 'The pane was no longer waiting for an answer.',
  already_answered: 'The question had been answered already.',
  stale_turn: 'The agent had moved on to another turn.',
  stale_screen: 'The screen changed before the key arrived.',
  dialog_open: 'A question is open. Answer it first.',
  no_composer: 'The pane was not ready for a message.',
  draft_in_the_way: 'Unsent text in the pane is in the way.',
  not_found: 'The pane is gone.',
  desk_busy: 'Someone is typing in this pane at the desk.',
  read_only: 'This device or the relay is read-only.',
  answers_only: 'This relay takes only answers to open questions.',
};

/** Undefined where the relay's own message says it better. */
export function reasonFor(code: string): string | undefined {
  return REASONS[code as ErrorCode];
}

export function fateWords(action: InputAction, { state, reason = '' }: Fate): FateWords {
  switch (state) {
    case 'queued':
      return { label: 'Queued', detail: reason, tone: 'warn' };
    case 'held':
      return { label: 'Held', detail: reason, tone: 'warn' };
    case 'sending':
      return { label: 'Sending', detail: '', tone: 'plain' };
    case 'confirmed':
      return { label: CONFIRMED[action], detail: '', tone: 'good' };
    case 'delivered':
      return { label: 'Delivered', detail: 'It was typed, with no effect seen yet.', tone: 'plain' };
    case 'incomplete':
      return { label: 'Partly sent', detail: 'Typing stopped midway. Look at the screen.', tone: 'warn' };
    case 'unknown':
      return {
        label: 'Outcome unknown',
        detail: 'It may have been typed. Look at the screen.',
        tone: 'warn',
      };
    case 'unheard':
      return {
        label: 'No word from the relay',
        detail: 'It may have arrived. Beckon will ask when the link is back.',
        tone: 'warn',
      };
    case 'refused':
      return { label: 'Not sent', detail: reason, tone: 'bad' };
  }
}
