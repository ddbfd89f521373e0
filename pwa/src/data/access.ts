import { deviceName, revokeOwnDevice } from '@beckon/shared/client/device';
import { messageOf } from '@beckon/shared/client/errors';
import { RelayClient } from '@beckon/shared/client/relay-client';
import type { Session } from '@beckon/shared/protocol/access';
import { Store } from '@beckon/shared/ui/state/store';
import { StoredMap } from '@beckon/shared/ui/state/stored-map';
import { BASE } from './base.ts';
import { keep, keepToken, readKept } from './kept.ts';

/** This device's token, and what it allows. */
export class Access extends Store {
  client = new RelayClient(BASE.href);
  /** Unknown until the relay has been reached. */
  session: Session | undefined;
  pairing = false;
  pairingError = '';
  /** The relay refused the token that this device had. */
  revoked = false;
  private token: string | undefined;
  private readonly stored = new StoredMap<string>('access', 1);

  get paired(): boolean {
    return this.token !== undefined;
  }

  /** Why this device can change nothing, if so. */
  get readOnly(): string | undefined {
    if (this.session?.read_only) return 'The relay is read-only.';
    return this.session?.scope === 'read' ? 'This device is read-only.' : undefined;
  }

  /** Why messages and keys cannot be sent, if so. */
  get noFreeInput(): string | undefined {
    const answersOnly = this.session?.input === 'answers_only';
    return this.readOnly ?? (answersOnly ? 'This relay takes only answers to questions.' : undefined);
  }

  /** Takes up the stored token, and follows other tabs as they pair or sign out. */
  start(): void {
    this.stored.subscribe(() => this.useStoredToken());
    this.useStoredToken();
  }

  async pair(code: string): Promise<void> {
    this.pairing = true;
    this.pairingError = '';
    this.changed();
    try {
      const { token } = await new RelayClient(BASE.href).redeem({ code: code.trim(), name: deviceName() });
      const former = this.paired ? this.client : undefined;
      this.revoked = false;
      this.stored.set('token', token);
      // Every start prints a new link. If this fails, the former entry stays listed and can be revoked by hand.
      if (former) revokeOwnDevice(former).catch(() => {});
    } catch (error) {
      this.pairingError = messageOf(error);
    }
    this.pairing = false;
    this.changed();
  }

  async loadSession(): Promise<void> {
    const { client } = this;
    // The controls stay as they are on a failure: the relay enforces its limits itself.
    const session = await client.session().catch(() => this.session);
    if (client !== this.client) return;
    this.session = session;
    this.changed();
    if (session) await keep({ session }).catch(() => {});
  }

  /** Revokes this device's token at the relay. Throws if that could not be done. */
  revokeSelf(): Promise<void> {
    return revokeOwnDevice(this.client);
  }

  forgetToken({ revoked }: { revoked: boolean }): void {
    this.revoked = revoked;
    this.pairingError = '';
    this.stored.delete('token');
    this.changed();
  }

  private useStoredToken(): void {
    const token = this.stored.get('token');
    if (token === this.token) return;
    this.token = token;
    this.client = new RelayClient(BASE.href, token);
    this.session = undefined;
    // Without IndexedDB there is no cache and no worker to need it.
    if (token) keepToken(token).catch(() => {});
    this.changed();
    if (token) void this.recallSession();
  }

  private async recallSession(): Promise<void> {
    const { session } = await readKept('session');
    if (!this.paired || this.session || !session) return;
    this.session = session;
    this.changed();
  }
}
