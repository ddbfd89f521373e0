import { BASE } from '../data/base.ts';
import type { OpenRequest } from '../data/push-shown.ts';

declare const self: ServiceWorkerGlobalScope;

/** Shows a view, in a page that is open already if there is one. */
export async function openApp(hash: string): Promise<void> {
  const pages = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  const page = pages.find(({ url }) => new URL('.', url).href === BASE.href);
  if (!page) return void (await self.clients.openWindow(new URL(hash, BASE)));
  // The page changes its own address, so that it is never loaded again over what is being typed.
  page.postMessage({ type: 'OPEN_NOTIFICATION', hash } satisfies OpenRequest);
  await page.focus();
}
