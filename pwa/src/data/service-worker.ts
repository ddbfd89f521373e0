import { isOpen, isUntold } from '@beckon/shared/outbox/entry';
import { Workbox } from 'workbox-window';
import { BASE } from './base.ts';
import { abilities, live, replies } from './index.ts';
import { OUTBOX_TAG, SYNC_TAG, type WorkerRequest } from './storage.ts';

interface BackgroundSync {
  register(tag: string): Promise<void>;
}

/** An app that is opened often and briefly need not ask each time. */
const CHECK_GAP_MS = 60_000;

const hasWorker = 'serviceWorker' in navigator && import.meta.env.PROD;
const workbox = hasWorker ? new Workbox(new URL('sw.js', BASE).href) : undefined;

/** Undefined on plain http, and wherever else the browser runs no service worker. */
export const registration: Promise<ServiceWorkerRegistration | undefined> = register();

async function register(): Promise<ServiceWorkerRegistration | undefined> {
  workbox?.addEventListener('waiting', () => abilities.learn({ update: applyUpdate }));
  // Another tab has taken the new version, and this one's views are gone from the cache.
  workbox?.addEventListener('controlling', ({ isUpdate }) => isUpdate && abilities.learn({ update: reload }));
  // The first try fails behind a proxy that wants a login. Signing in loads the page again.
  const registered = await workbox?.register({ immediate: true }).catch(() => undefined);
  followVersions(() => (registered ? registered.update() : compareScripts()));
  if (!registered) return undefined;
  registered.addEventListener('updatefound', (event) => catchLateNews(event, registered), { capture: true });

  // A worker that could not fill its cache is dropped, and nothing else would try again before the next start.
  followVersions(
    async () => registered.active ?? registered.installing ?? navigator.serviceWorker.register('sw.js'),
  );
  const ready = await navigator.serviceWorker.ready;
  abilities.learn({ startsOffline: true });
  shareOutbox(ready);
  return ready;
}

/** WebKit may tell of a new worker after its install has ended. Workbox would throw, and miss that it waits. */
function catchLateNews(event: Event, { installing, waiting, active }: ServiceWorkerRegistration): void {
  if (installing) return;
  event.stopImmediatePropagation();
  if (waiting && active) abilities.learn({ update: applyUpdate });
}

function reload(): void {
  location.reload();
}

/** Only ever at the person's tap. */
async function applyUpdate(): Promise<void> {
  const waiting = (await registration)?.waiting;
  if (!waiting) return reload();
  waiting.addEventListener('statechange', () => waiting.state === 'activated' && reload());
  workbox?.messageSkipWaiting();
}

/** A new version comes with a restart of the relay, which breaks the link. */
function followVersions(check: () => Promise<unknown>): void {
  let link = live.link;
  let checkedAt = performance.now();
  live.subscribe(() => {
    if (live.link === link) return;
    const wasLost = link === 'offline' || !live.isResuming;
    link = live.link;
    if (link !== 'live' || !(wasLost || performance.now() - checkedAt > CHECK_GAP_MS)) return;
    checkedAt = performance.now();
    check().catch(() => {});
  });
}

/** Without a worker: the page's script is named after its content. */
async function compareScripts(): Promise<void> {
  const script = document.querySelector('script[type=module]')?.getAttribute('src');
  const response = await fetch(BASE, { cache: 'no-cache', redirect: 'error' });
  const page = response.ok ? await response.text() : '';
  if (script && page.includes('<bk-app') && !page.includes(script)) abilities.learn({ update: reload });
}

/** Has the worker send what this page may not live to, and tell what a hidden page cannot show. */
function shareOutbox(ready: ServiceWorkerRegistration & { sync?: BackgroundSync }): void {
  let handedOver = '';
  const handOver = (): void => {
    const queued = replies.store.entries.filter(
      (sent) => sent.terms && isOpen(sent) && sent.fate.state !== 'held',
    );
    const before = handedOver;
    // Asking again on leaving the app gives the browser's few tries a new start.
    handedOver = queued.map(({ id }) => id + document.hidden).join();
    if (handedOver !== before && queued.length > 0) {
      ready.sync?.register(SYNC_TAG).then(
        () => abilities.learn({ sendsWhenClosed: true }),
        () => abilities.learn({ sendsWhenClosed: false }),
      );
    }
    if (document.hidden && replies.store.entries.some(isUntold)) {
      ready.active?.postMessage({ type: 'TELL_OUTCOMES' } satisfies WorkerRequest);
    }
  };
  const clearNotifications = async (): Promise<void> => {
    const shown = document.hidden ? [] : ((await ready.getNotifications?.()) ?? []);
    for (const notification of shown) if (notification.tag.startsWith(OUTBOX_TAG)) notification.close();
  };

  abilities.learn({ sendsWhenClosed: ready.sync !== undefined });
  replies.subscribe(handOver);
  for (const step of [handOver, clearNotifications]) {
    document.addEventListener('visibilitychange', step);
    step();
  }
}
