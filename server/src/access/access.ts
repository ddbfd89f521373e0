import type { Redeemed, RedeemRequest, Ticket } from '@beckon/shared/protocol/access';
import { RelayError } from '../relay-error.ts';
import type { Database } from '../store/database.ts';
import { type Caller, COMMAND_LINE, callerOf, OWNER } from './caller.ts';
import { Devices } from './devices.ts';
import { OneUseSecrets } from './one-use-secrets.ts';
import { Pairings } from './pairings.ts';
import { RateLimit } from './rate-limit.ts';
import { isSameSecret, newToken } from './secrets.ts';

const TICKET_LIFETIME_MS = 30_000;
const PROBE_LIFETIME_MS = 120_000;

/** Far above what thumbs can do. It keeps one device from flooding the audit log. */
const CHANGES_PER_MINUTE = 600;

/** Who is let in: the owner, the `beckon` command, and paired devices. */
export class Access {
  readonly devices: Devices;
  readonly pairings = new Pairings();
  /** Lasts as long as this run, so the owner's token need not be on disk for the `beckon` command to work. */
  readonly commandToken = newToken();
  /** Each opens the stream of `beckon doctor` and nothing else, so it can be sent to an address in doubt. */
  readonly probes = new OneUseSecrets<Caller>(PROBE_LIFETIME_MS);
  readonly #ownerToken: string;
  readonly #tickets = new OneUseSecrets<Caller>(TICKET_LIFETIME_MS);
  readonly #changeLimits = new Map<string, RateLimit>();
  readonly #revocationListeners: ((deviceId: string) => void)[] = [];

  constructor(database: Database, ownerToken: string) {
    this.devices = new Devices(database);
    this.#ownerToken = ownerToken;
  }

  identify(token: string): Caller | undefined {
    if (isSameSecret(token, this.#ownerToken)) return OWNER;
    if (isSameSecret(token, this.commandToken)) return COMMAND_LINE;
    const device = this.devices.recognize(token);
    return device && callerOf(device);
  }

  isRevoked({ device }: Caller): boolean {
    return device !== null && !this.devices.has(device.id);
  }

  pair({ code, name }: RedeemRequest): Redeemed {
    const pairing = this.pairings.redeem(code);
    return this.devices.add(pairing.name ?? name ?? 'Device', pairing.scope ?? 'write');
  }

  /** Ends everything that the device holds: its token, tickets, open pairings and streams. */
  revoke(deviceId: string): void {
    if (!this.devices.remove(deviceId)) throw new RelayError('not_found', `There is no device ${deviceId}.`);
    this.pairings.voidFrom(deviceId);
    this.#tickets.voidFrom(deviceId);
    this.#changeLimits.delete(deviceId);
    for (const listener of this.#revocationListeners) listener(deviceId);
  }

  onRevoked(listener: (deviceId: string) => void): void {
    this.#revocationListeners.push(listener);
  }

  issueTicket(caller: Caller): Ticket {
    const ticket = newToken();
    return { ticket, expires_at: this.#tickets.issue(ticket, caller, caller) };
  }

  redeemTicket(ticket: string): Caller | undefined {
    return this.#tickets.redeem(ticket);
  }

  /** Counts a request that changes something, and refuses a device that makes too many. */
  countChange({ device }: Caller): void {
    if (!device) return;
    const limit =
      this.#changeLimits.get(device.id) ??
      new RateLimit(CHANGES_PER_MINUTE, 'Too many requests from this device.');
    this.#changeLimits.set(device.id, limit);
    limit.spend();
  }
}
