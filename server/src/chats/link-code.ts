import { randomInt } from 'node:crypto';
import type { ChatStatus } from '@beckon/shared/protocol/chats';
import { isSameSecret } from '../access/secrets.ts';

/** Without the signs that are mistaken for one another. */
const ALPHABET = '23456789ABCDEFGHJKMNPQRSTVWXYZ';
const LIFE_MS = 10 * 60_000;
/** Anyone can write to a bot. */
const MAX_WRONG_CODES = 20;

/** Proves that a chat is that of whoever has Settings open. */
export class LinkCode {
  readonly #signs = Array.from({ length: 8 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
  readonly #expiresAt = Date.now() + LIFE_MS;
  #wrong = 0;

  /** Undefined once it is of no use. */
  get view(): ChatStatus['code'] {
    if (Date.now() >= this.#expiresAt || this.#wrong >= MAX_WRONG_CODES) return undefined;
    const text = `${this.#signs.slice(0, 4)}-${this.#signs.slice(4)}`;
    return { text, expires_at: new Date(this.#expiresAt).toISOString() };
  }

  /** The code alone or, as Telegram's links and groups have it, after `/start`. */
  isIn(message: string): boolean {
    const [, first, second] = /^(?:\/start\s+)?(\w{4})[\s\p{Pd}]?(\w{4})\.?$/u.exec(message.trim()) ?? [];
    if (!first || !this.view) return false;
    const isRight = isSameSecret(`${first}${second}`.toUpperCase(), this.#signs);
    if (!isRight) this.#wrong += 1;
    return isRight;
  }
}
