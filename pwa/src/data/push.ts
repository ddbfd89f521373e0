import { messageOf } from '@beckon/shared/client/errors';
import type { RelayClient } from '@beckon/shared/client/relay-client';
import type { NotifyPreferences, PushStatus } from '@beckon/shared/protocol/notify';
import { Store } from '@beckon/shared/ui/state/store';
import { access } from './index.ts';
import { isMadeWith, sendSubscription, subscribeWith } from './push-shown.ts';
import { registration } from './service-worker.ts';

/** What stands between this browser and a subscription. */
export type Obstacle = 'insecure' | 'not_installed' | 'unsupported' | 'blocked';

/** A browser that cannot reach its push service may never answer. It includes the time to give permission. */
const SUBSCRIBE_TIMEOUT_MS = 45_000;

/** This device's subscription, as the browser and the relay have it. */
class Push extends Store {
  /** Unknown until the relay has been reached. */
  status: PushStatus | undefined;
  isBusy = false;
  /** Why the last thing that was tried here failed. */
  fault = '';
  private worker: ServiceWorkerRegistration | undefined;
  private key: string | undefined;
  private current: PushSubscription | null = null;

  get obstacle(): Obstacle | undefined {
    if (!isSecureContext) return 'insecure';
    // Only Safari on iOS has `standalone` and lacks push, which it keeps for apps on the Home Screen.
    const isSafariTab = (navigator as { standalone?: boolean }).standalone === false;
    if (!('PushManager' in window && 'Notification' in window && 'serviceWorker' in navigator)) {
      return isSafariTab ? 'not_installed' : 'unsupported';
    }
    return Notification.permission === 'denied' ? 'blocked' : undefined;
  }

  get canTurnOn(): boolean {
    return !this.obstacle && this.worker !== undefined && this.key !== undefined;
  }

  /** At every launch: browsers replace and drop subscriptions without telling, and people travel. */
  async resend(): Promise<void> {
    const { client } = access;
    const status = await client.push();
    this.take(client, status);
    const worker = await registration;
    if (!worker?.pushManager) return;
    const held = await worker.pushManager.getSubscription();
    if (this.obstacle || Notification.permission !== 'granted') {
      if (status.subscribed) this.take(client, await client.unsubscribe());
    } else if (held || status.subscribed || status.last?.failure) {
      // With a failure and no subscription, it was the push service that ended it and not the owner.
      const { key } = await client.pushKey();
      await this.attempt(() => this.subscribeAt(client, worker, key, held));
    }
  }

  /** Fetches all that `turnOn` needs, which may wait for nothing between the tap and subscribing. */
  async prepare(): Promise<void> {
    const { client } = access;
    this.take(client, await client.push());
    if (this.obstacle) return;
    this.key = (await client.pushKey()).key;
    this.worker = await registration;
    this.current = (await this.worker?.pushManager.getSubscription()) ?? null;
    this.changed();
  }

  async turnOn(): Promise<void> {
    const { worker, key } = this;
    if (worker && key) await this.attempt(() => this.subscribeAt(access.client, worker, key, this.current));
  }

  /** The browser's end goes first, or the next launch would send it again. */
  turnOff(): Promise<void> {
    return this.attempt(async () => {
      await this.leave();
      return access.client.unsubscribe();
    });
  }

  /** Ends the browser's subscription, and with it whatever the push service still holds. */
  async leave(): Promise<void> {
    this.current = null;
    await (await (await registration)?.pushManager?.getSubscription())?.unsubscribe();
  }

  /** Shows the choice at once, and takes it back if the relay does not have it. */
  async choose(patch: Partial<NotifyPreferences>): Promise<void> {
    const { client } = access;
    const before = this.status;
    if (!before) return;
    const chosen = { ...before, preferences: { ...before.preferences, ...patch } };
    this.fault = '';
    this.take(client, chosen);
    const status = await client.choosePushes(patch).catch((error: unknown) => {
      this.fault = `Not changed. ${messageOf(error)}`;
      return before;
    });
    // The answer to an earlier choice must not undo a later one.
    if (this.status === chosen) this.status = status;
    this.changed();
  }

  test(): Promise<void> {
    return this.attempt(() => access.client.testPush());
  }

  private async subscribeAt(
    client: RelayClient,
    worker: ServiceWorkerRegistration,
    key: string,
    held: PushSubscription | null,
  ): Promise<PushStatus> {
    if (held) {
      const status = isMadeWith(held, key) ? await sendSubscription(client, held) : undefined;
      if (status?.subscribed) return status;
      await held.unsubscribe();
      this.current = null;
    }
    this.current = await inTime(subscribeWith(worker, key)).catch((error: Error) => {
      const isUnasked = error.name === 'NotAllowedError';
      throw new Error(
        isUnasked ? 'Notifications were not allowed.' : `The browser could not subscribe: ${error.message}`,
      );
    });
    return sendSubscription(client, this.current);
  }

  private async attempt(work: () => Promise<PushStatus>): Promise<void> {
    const { client } = access;
    this.isBusy = true;
    this.fault = '';
    this.changed();
    try {
      this.take(client, await work());
    } catch (error) {
      this.fault = messageOf(error);
    }
    this.isBusy = false;
    this.changed();
  }

  /** What another pairing was told says nothing of this one. */
  private take(client: RelayClient, status: PushStatus): void {
    if (client !== access.client) return;
    this.status = status;
    this.changed();
  }
}

function inTime<Result>(work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error('its push service did not answer.')),
      SUBSCRIBE_TIMEOUT_MS,
    );
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export const push = new Push();
