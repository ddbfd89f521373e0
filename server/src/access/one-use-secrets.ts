import type { Caller } from './caller.ts';
import { hashSecret } from './secrets.ts';

interface Issued<Grant> {
  readonly grant: Grant;
  readonly issuer: Caller;
  /** By the steady clock, which nobody can set back. */
  readonly issuedAt: number;
  /** By the wall clock, which goes on while the machine sleeps. */
  readonly expiresAt: number;
}

/** Past this, an issuer's oldest secret is void. */
const MAX_PER_ISSUER = 20;

/** Secrets that work once and briefly: pairing codes and tickets. A restart voids them all. */
export class OneUseSecrets<Grant> {
  readonly #issued = new Map<string, Issued<Grant>>();
  readonly #lifetimeMs: number;

  constructor(lifetimeMs: number) {
    this.#lifetimeMs = lifetimeMs;
  }

  /** Gives when it expires. */
  issue(secret: string, grant: Grant, issuer: Caller): string {
    const expiresAt = Date.now() + this.#lifetimeMs;
    this.#issued.set(hashSecret(secret), { grant, issuer, expiresAt, issuedAt: performance.now() });
    for (const key of this.#keysOf(issuer.id).slice(0, -MAX_PER_ISSUER)) this.#issued.delete(key);
    return new Date(expiresAt).toISOString();
  }

  redeem(secret: string): Grant | undefined {
    const key = hashSecret(secret);
    const issued = this.#issued.get(key);
    this.#issued.delete(key);
    if (!issued || Date.now() >= issued.expiresAt) return undefined;
    return performance.now() - issued.issuedAt < this.#lifetimeMs ? issued.grant : undefined;
  }

  voidFrom(issuerId: string): void {
    for (const key of this.#keysOf(issuerId)) this.#issued.delete(key);
  }

  #keysOf(issuerId: string): string[] {
    return [...this.#issued].filter(([, { issuer }]) => issuer.id === issuerId).map(([key]) => key);
  }
}
