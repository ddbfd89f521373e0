import type { BrowserContext, Page } from 'playwright-core';
import { until } from './until.ts';

/** Resolves once the service worker has the whole app and serves this page. */
export async function workerReady(page: Page): Promise<void> {
  await until('the service worker', () =>
    page.evaluate(() => navigator.serviceWorker.controller?.state === 'activated'),
  );
}

/** The service worker of the app at `base`, as the browser itself would wake it. It works with the app closed. */
export async function reachWorker(context: BrowserContext, base: string) {
  const { origin } = new URL(base);
  // Granting one takes the others away.
  await context.grantPermissions(['notifications', 'background-sync'], { origin });
  const session = await context.newCDPSession(await context.newPage());
  let found: string | undefined;
  session.on('ServiceWorker.workerRegistrationUpdated', ({ registrations }) => {
    found = registrations.find(({ scopeURL }) => scopeURL === base)?.registrationId ?? found;
  });
  await session.send('ServiceWorker.enable');
  const registrationId = await until('the registration', () => found);
  const running = () => until('the worker to run', () => context.serviceWorkers().at(-1));

  return {
    running,
    sync: (tag: string, lastChance = false) =>
      session.send('ServiceWorker.dispatchSyncEvent', { origin, registrationId, tag, lastChance }),
    push: (data: string) =>
      session.send('ServiceWorker.deliverPushMessage', { origin, registrationId, data }),
    /** From now on, notes what the worker shows. Reading the list meanwhile could make Chromium lose one. */
    async recordShown() {
      const worker = await running();
      await worker.evaluate(() => {
        const show = self.registration.showNotification.bind(self.registration);
        self.shown = [];
        self.registration.showNotification = async (title, options) => {
          await show(title, options);
          self.shown.push({ title, body: options.body });
        };
      });
      return () => worker.evaluate(() => self.shown);
    },
    async notifications() {
      return (await running()).evaluate(async () => {
        const shown = await self.registration.getNotifications();
        return shown.map(({ title, body, tag, data, actions }) => {
          return { title, body, tag, data, actions: actions.map(({ action, title }) => ({ action, title })) };
        });
      });
    },
    /** The event is synthetic, so the worker may open no window for it. */
    async click(tag: string, action = ''): Promise<void> {
      await (await running()).evaluate(
        async ([tag, action]) => {
          const [notification] = await self.registration.getNotifications({ tag });
          const event = new NotificationEvent('notificationclick', { notification, action });
          const work = [];
          event.waitUntil = (promise) => work.push(promise);
          self.dispatchEvent(event);
          await Promise.allSettled(work);
        },
        [tag, action],
      );
    },
  };
}
