import { squeeze } from '../terminal/lines.ts';
import { redactText } from '../terminal/redact.ts';

/*
 * Messages queued one after another were all written for one turn, but the first of them starts another. So a
 * pane remembers the run of messages, each sent after the one before, that accounts for every turn since the
 * first was typed. A turn that none of them explains was started by someone else, and ends the run.
 */

export interface Starter {
  readonly replyId: string;
  readonly typedAt: number;
  /** Its first characters, as a screen would show them, without white space. */
  readonly opening: string;
  /** How far the agent has got with it. A turn can begin before the message shows. */
  readonly stage: 'typed' | 'working' | 'shown';
}

const MAX_STARTERS = 20;
const OPENING_LENGTH = 60;
/** A turn that begins later than this, with no message to be seen, is not a typed one's doing. */
const STARTS_WITHIN_MS = 30_000;
/** What some agents show in place of a long paste or a picture. */
const TOKEN = /^\[(?:Pasted|Image)[^\]]*\]/;

export interface TypedMessage {
  readonly replyId: string;
  readonly afterReply: string | undefined;
  readonly text: string;
}

export function withStarter(run: readonly Starter[] = [], message: TypedMessage, now: number): Starter[] {
  const { replyId, afterReply, text } = message;
  const earlier = run.some((starter) => starter.replyId === afterReply) ? run : [];
  const opening = squeeze(redactText(text)).slice(0, OPENING_LENGTH);
  return [...earlier, { replyId, typedAt: now, opening, stage: 'typed' } as const].slice(-MAX_STARTERS);
}

/** The run after a turn has begun. `newMessage` is the user's message that has just come into sight, if any. */
export function afterTurnBegan(
  run: readonly Starter[] = [],
  newMessage: string | undefined,
  now: number,
): Starter[] | undefined {
  const explains = (starter: Starter): boolean =>
    newMessage === undefined
      ? starter.stage === 'typed' && now - starter.typedAt < STARTS_WITHIN_MS
      : starter.stage !== 'shown' && opensLike(starter, newMessage);
  const cause = run.find(explains);
  const stage = newMessage === undefined ? 'working' : 'shown';
  return cause && run.map((starter) => (starter === cause ? { ...starter, stage } : starter));
}

/** The screen shows a message's first paragraph, or less. */
function opensLike({ opening }: Starter, shown: string): boolean {
  return TOKEN.test(shown) || opening.startsWith(squeeze(shown).replace(/…$/, '').slice(0, OPENING_LENGTH));
}
