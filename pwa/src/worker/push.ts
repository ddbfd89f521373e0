import type { PushMessage } from '@beckon/shared/protocol/notify';
import {
  closeShown,
  isOver,
  PUSH_TAG,
  type Shown,
  sendSubscription,
  showBadge,
  subscribeWith,
} from '../data/push-shown.ts';
import { ICONS } from './icons.ts';
import { actionsFor, handleTaps } from './notification-taps.ts';
import { inTurn } from './notification-turns.ts';
import { sendOutbox } from './outbox.ts';
import { relayClient } from './relay.ts';

declare const self: ServiceWorkerGlobalScope;

/** Browsers look for a notification after each push, and punish its absence. So "Answered" stays a moment. */
const SETTLED_SHOWN_MS = 5000;

/** For a push that cannot be read: it may have been a question. */
const UNREADABLE = {
  kind: 'test',
  title: 'Beckon',
  body: 'Open Beckon to see what waits.',
  subjects: [],
} as const;

export function handlePush(): void {
  self.addEventListener('push', (event) => {
    const message = read(event.data);
    // A push shows that there is a link, so it is a chance to send what is queued.
    event.waitUntil(inTurn(() => receive(message)).then(sendOutbox));
  });
  self.addEventListener('pushsubscriptionchange', (event) => (event as ExtendableEvent).waitUntil(renew()));
  handleTaps();
}

function read(data: PushMessageData | null): PushMessage | undefined {
  try {
    const message = data?.json() as PushMessage;
    return typeof message.title === 'string' && Array.isArray(message.subjects) ? message : undefined;
  } catch {
    return undefined;
  }
}

async function receive(message: PushMessage | undefined): Promise<void> {
  if (!message) return show({ ...UNREADABLE, at: 0, count: 0 });
  const { kind, subjects, at, open, count } = message;
  const isThis = (shown: Shown) => shown.subjects[0] === subjects[0];
  // One that was sent later than this push may be about something that this push knows nothing of.
  const isOld = (shown: Shown) => open !== undefined && shown.at < at && isOver(shown, open);
  await closeShown(self.registration, isOld).catch(console.error);
  await show(message);
  await showBadge(count);
  if (kind === 'settled')
    setTimeout(() => inTurn(() => closeShown(self.registration, isThis)), SETTLED_SHOWN_MS);
}

function show(message: PushMessage): Promise<void> {
  const { kind, title, body, subjects, at } = message;
  const options = {
    body,
    tag: PUSH_TAG + (subjects[0] ?? kind),
    data: { ...message, shownAt: Date.now() } satisfies Shown,
    actions: actionsFor(message),
    silent: kind === 'settled',
    renotify: kind !== 'settled',
    requireInteraction: kind === 'question' || kind === 'need',
    timestamp: at || Date.now(),
    ...ICONS,
  };
  return self.registration.showNotification(title, options);
}

/** If this fails, the app's next start does it. */
async function renew(): Promise<void> {
  const client = await relayClient();
  if (!client) return;
  const { key } = await client.pushKey();
  await sendSubscription(client, await subscribeWith(self.registration, key));
}
