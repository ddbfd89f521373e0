import type { Fate } from '../../ui/fate.ts';
import type { Reply } from '../client/reply.ts';
import type { InputAction, SavedPicture } from '../protocol/input.ts';
import type { Pane } from '../protocol/pane.ts';

export type Question = Pick<Pane, 'prompt_id' | 'prompt' | 'context' | 'options'>;

export interface Picture extends SavedPicture {
  /** A data URL. */
  readonly thumbnail: string;
}

/** The terms on which a reply may go out by itself. */
export interface Terms {
  /** It could not go at the moment that it was written. */
  readonly waited?: boolean;
  /** When the person last told the outbox to send it. */
  readonly approvedAt?: number;
  /** It was sent alone from the outbox, so it waits for no earlier message. */
  readonly alone?: boolean;
  /** A message that waits until the agent has stopped working. */
  readonly whenFree?: boolean;
  /** The agent has only just been given a message, and may not look busy yet. */
  readonly notBefore?: number;
  readonly editing?: boolean;
}

/** A reply as it is stored, from before it is sent until the person has seen how it ended. */
export interface OutboxEntry {
  readonly id: string;
  /** Its place among the others. Clocks can be set back, so this is a count. */
  readonly order: number;
  readonly uid: string;
  readonly action: InputAction;
  readonly paneLabel: string;
  readonly writtenAt: number;
  /** Left out where it may hold a secret. */
  readonly reply?: Reply;
  /** Left out for what is never queued. Of that, only the outcome is looked up later. */
  readonly terms?: Terms;
  /** A request has left for it, so the relay may know it. */
  readonly tried?: boolean;
  /** What is sent, as the person would say it. */
  readonly words: string;
  /** The part that the person wrote. */
  readonly text?: string;
  /** Of a message. Its text ends with their paths. */
  readonly pictures?: readonly Picture[];
  /** What an answer answers. */
  readonly question?: Question;
  /** What the pane was saying when a message was written. */
  readonly follows?: Question;
  /** Of a reply that came too late: what stood there instead, or null for nothing. */
  readonly replacedBy?: Question | null;
  readonly fate: Fate;
  /** The last fate that the drafts were brought in line with. */
  readonly filed?: Fate['state'];
  /** The last fate that the person was told of. */
  readonly told?: Fate['state'];
}

export type Entries = Map<string, OutboxEntry>;

export function questionOf({ prompt_id, prompt, context, options }: Question): Question | null {
  return prompt_id === undefined ? null : { prompt_id, prompt, context, options };
}

/** The open question, or else the agent's last words. */
export function sayingOf(pane: Pane): Question {
  return questionOf(pane) ?? { prompt: pane.summary };
}

/** It has no outcome yet. */
export function isOpen({ fate }: OutboxEntry): boolean {
  return ['queued', 'held', 'sending', 'unheard'].includes(fate.state);
}

/** It is in the outbox, and not on its way just now. */
export function isWaiting({ fate }: OutboxEntry): boolean {
  return fate.state === 'queued' || fate.state === 'held';
}

export function wasTyped({ fate }: OutboxEntry): boolean {
  return fate.state === 'confirmed' || fate.state === 'delivered';
}

/** Typing began, and was not seen to end. */
export function isUnfinished({ fate }: OutboxEntry): boolean {
  return fate.state === 'incomplete' || fate.state === 'unknown';
}

/** Whether it ended, or may have ended, otherwise than the person meant. */
export function needsAttention(entry: OutboxEntry): boolean {
  return entry.fate.state === 'refused' || entry.fate.state === 'unheard' || isUnfinished(entry);
}

/** Bad news, or a wait that only the person can end, of which they have not heard. */
export function isUntold(entry: OutboxEntry): boolean {
  const isHeld = entry.fate.state === 'held' && !entry.terms?.editing;
  return (isHeld || needsAttention(entry)) && entry.told !== entry.fate.state;
}

/** It moved a list on, and answered nothing. */
export function onlyScrolled({ reply, fate }: OutboxEntry): boolean {
  return reply?.action === 'answer' && reply.request.scroll === true && fate.state === 'confirmed';
}
