import type { PresenceRequest } from '@beckon/shared/protocol/notify';

/** A page in use reports every ten seconds. One that dies without a word holds nothing for longer than this. */
const LEASE_MS = 25_000;
const MAX_PAGES = 200;

interface Lease {
  readonly device: string;
  /** A read-only device holds its own notifications, and nobody else's. */
  readonly isOwner: boolean;
  readonly until: number;
}

/** Whether the owner is looking: typing in a tmux client, or using a Beckon page. */
export class Presence {
  readonly #deskActiveAt: () => number;
  readonly #deskMs: number;
  readonly #leases = new Map<string, Lease>();

  constructor(deskActiveAt: () => number, deskMs: number) {
    this.#deskActiveAt = deskActiveAt;
    this.#deskMs = deskMs;
  }

  report(device: string, isOwner: boolean, { page, active }: PresenceRequest): void {
    const key = `${device} ${page}`;
    this.#leases.delete(key);
    if (active) this.#leases.set(key, { device, isOwner, until: performance.now() + LEASE_MS });
    const [oldest = ''] = this.#leases.keys();
    if (this.#leases.size > MAX_PAGES) this.#leases.delete(oldest);
  }

  holds(recipientId: string): boolean {
    const isAtDesk = this.#deskMs > 0 && Date.now() - this.#deskActiveAt() < this.#deskMs;
    return isAtDesk || this.#current().some(({ device, isOwner }) => isOwner || device === recipientId);
  }

  isInUse(recipientId: string): boolean {
    return this.#current().some(({ device }) => device === recipientId);
  }

  #current(): Lease[] {
    return [...this.#leases.values()].filter(({ until }) => until > performance.now());
  }
}
