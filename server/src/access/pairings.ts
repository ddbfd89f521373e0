import { randomInt } from 'node:crypto';
import type { PairingRequest } from '@beckon/shared/protocol/access';
import { RelayError } from '../relay-error.ts';
import type { Caller } from './caller.ts';
import { OneUseSecrets } from './one-use-secrets.ts';
import { RateLimit } from './rate-limit.ts';

/** Without 0, O, 1, I and L, which are misread. Eight of these make 8.5e11 codes. */
const ALPHABET = '23456789ABCDEFGHJKMNPQRSTUVWXYZ';
const LIFETIME_MS = 10 * 60_000;

/** For all clients together: behind a proxy they share one address. */
const WRONG_GUESSES_PER_MINUTE = 10;

/** The pairing codes that wait to be redeemed. */
export class Pairings {
  readonly #codes = new OneUseSecrets<PairingRequest>(LIFETIME_MS);
  readonly #wrongGuesses = new RateLimit(WRONG_GUESSES_PER_MINUTE, 'Too many wrong pairing codes.');

  open(request: PairingRequest, issuer: Caller): { code: string; expires_at: string } {
    const code = `${randomGroup()}-${randomGroup()}`;
    // Someone else's guesses should not keep the owner from pairing.
    this.#wrongGuesses.reset();
    return { code, expires_at: this.#codes.issue(normalize(code), request, issuer) };
  }

  redeem(code: string): PairingRequest {
    this.#wrongGuesses.refuseIfSpent();
    const request = this.#codes.redeem(normalize(code));
    if (request) return request;
    this.#wrongGuesses.spend();
    throw new RelayError(
      'unauthorized',
      'That code is wrong, used or expired. `beckon pair` prints a new one.',
    );
  }

  voidFrom(issuerId: string): void {
    this.#codes.voidFrom(issuerId);
  }
}

function randomGroup(): string {
  return Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
}

/** A code is typed on a phone: in either case, with any dash or none. */
function normalize(code: string): string {
  return code.toUpperCase().replace(/[^A-Z0-9]/g, '');
}
