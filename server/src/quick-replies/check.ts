import { RelayError } from '../relay-error.ts';

/** More, or longer ones, are no quicker to pick than to write. */
export const MAX_REPLIES = 12;
export const MAX_LENGTH = 200;

/** Line breaks, and the marks that reorder text: with them a button would not read as what it sends. */
const CONTROL = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/u;
const LEADING_UNSEEN = /^[\s\p{Cf}]+/u;

/** Gives the list as it is stored, or refuses it with the first fault. */
export function checkedReplies(given: readonly string[]): string[] {
  if (given.length > MAX_REPLIES) throw invalid(`There is room for ${MAX_REPLIES} quick replies.`);
  const replies = given.map((reply) => reply.trim());
  for (const [index, reply] of replies.entries()) {
    const fault = faultIn(reply, replies.slice(0, index));
    if (fault) throw invalid(`Quick reply ${index + 1} ${fault}.`);
  }
  return replies;
}

function faultIn(reply: string, earlier: readonly string[]): string | undefined {
  const visible = reply.replace(LEADING_UNSEEN, '');
  if (visible === '') return 'is blank';
  if ([...reply].length > MAX_LENGTH) return `is longer than ${MAX_LENGTH} characters`;
  if (CONTROL.test(reply)) return 'holds a line break or another control character';
  if (visible.startsWith('!')) return 'starts with “!”, so one tap would run it in a shell';
  const isTwice = earlier.some((other) => other.normalize() === reply.normalize());
  return isTwice ? `is in the list twice: “${reply}”` : undefined;
}

function invalid(message: string): RelayError {
  return new RelayError('invalid', message);
}
