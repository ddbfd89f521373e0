import { homedir, hostname, userInfo } from 'node:os';
import stringWidth from 'string-width';

/** What tells who and where someone is. */
export interface Identity {
  readonly home: string;
  readonly names: readonly string[];
}

/** A name may be broken at the edge of the screen or of a box. */
const ROW_BREAK = String.raw`(?:[ │┃]*\n[ │┃]*)?`;
const WORD = String.raw`[\p{L}\p{N}]`;

/** These are somebody's, also on another machine: addresses and logins, and home folders. */
const ANYONES = [
  /[\p{L}\p{N}][\p{L}\p{N}._+-]{0,63}@\p{L}[\p{L}\p{N}.-]*/gu,
  /(?<=\/(?:home|Users)\/)[\p{L}\p{N}._-]+/gu,
];

export function ownIdentity(): Identity {
  const host = hostname();
  return { home: homedir(), names: [host, host.split('.')[0] ?? '', userName()] };
}

/** Puts an x for each letter and digit of a name, so that every row keeps its width. */
export function anonymise(text: string, { home, names }: Identity): string {
  const own = [home.replace(/^\/(home|Users)?\/?/, ''), ...names].filter(Boolean).map(whereverItBreaks);
  const masked = text.split('');
  for (const { 0: found, index } of [...own, ...ANYONES].flatMap((pattern) => [...text.matchAll(pattern)])) {
    masked.splice(index, found.length, ...found.replace(/[\p{L}\p{N}]/gu, standIn).split(''));
  }
  return masked.join('');
}

function whereverItBreaks(name: string): RegExp {
  const characters = [...name].map((character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  return new RegExp(`(?<!${WORD})${characters.join(ROW_BREAK)}(?!${WORD})`, 'gu');
}

/** As wide on the screen, and as long in the text, which the colours count by. */
function standIn(character: string): string {
  if (character.length > 1) return stringWidth(character) > 1 ? 'xx' : '𝗑';
  return stringWidth(character) > 1 ? 'ｘ' : 'x';
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return process.env.USER ?? '';
  }
}
