// What the service worker and the pages both do with notifications that are on show.
import type { RelayClient } from '@beckon/shared/client/relay-client';
import type { PushMessage, PushStatus } from '@beckon/shared/protocol/notify';

export const PUSH_TAG = 'push:';

/** A notification's `data`. `shownAt` is by this device's clock. */
export type Shown = PushMessage & { readonly shownAt: number };

/** From the worker to a page, after a tap. */
export interface OpenRequest {
  readonly type: 'OPEN_NOTIFICATION';
  readonly hash: string;
}

/** Closes the chosen ones among those that came by push. */
export async function closeShown(
  registration: ServiceWorkerRegistration,
  isChosen: (shown: Shown) => boolean,
): Promise<void> {
  for (const notification of (await registration.getNotifications?.()) ?? []) {
    if (notification.tag.startsWith(PUSH_TAG) && isChosen(notification.data as Shown)) notification.close();
  }
}

/** News that belongs to no state stays until it is tapped or dismissed. */
export function isOver({ kind, subjects }: Shown, open: readonly string[]): boolean {
  return !['test', 'need', 'budget'].includes(kind) && !subjects.some((subject) => open.includes(subject));
}

/** Many systems have no badge, or show one only for an installed app. */
export async function showBadge(count: number): Promise<void> {
  await navigator.setAppBadge?.(count).catch(() => {});
}

export function sendSubscription(client: RelayClient, subscription: PushSubscription): Promise<PushStatus> {
  const { endpoint = '', keys: { p256dh = '', auth = '' } = {} } = subscription.toJSON();
  return client.subscribe({ endpoint, keys: { p256dh, auth }, time_zone: ownTimeZone() });
}

export function ownTimeZone(): string | undefined {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  // Chromium's name for a zone that it could not find out.
  return timeZone === 'Etc/Unknown' ? undefined : timeZone;
}

export function subscribeWith(
  { pushManager }: ServiceWorkerRegistration,
  key: string,
): Promise<PushSubscription> {
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: bytesOf(key) });
}

export function isMadeWith({ options }: PushSubscription, key: string): boolean {
  // A browser that does not say gets the benefit of the doubt.
  const own = options?.applicationServerKey;
  return !own || new Uint8Array(own).join() === bytesOf(key).join();
}

function bytesOf(base64url: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64url.replaceAll('-', '+').replaceAll('_', '/'));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}
