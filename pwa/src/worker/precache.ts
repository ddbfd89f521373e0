import { addPlugins, precacheAndRoute } from 'workbox-precaching';
import { SIGN_IN_PARAMETER } from '../data/base.ts';
import type { WorkerRequest } from '../data/storage.ts';

declare const self: ServiceWorkerGlobalScope;
/** Every file of the app. The build puts the list here. */
declare const APP_FILES: { url: string; revision: string | null }[];

/** Serves the app's own files from the cache. The relay's routes are never touched. */
export function serveApp(): void {
  addPlugins([{ cacheWillUpdate: unlessLoginPage }]);
  // An address that asks to sign in matches no file, so it reaches the proxy.
  precacheAndRoute(APP_FILES, { ignoreURLParametersMatching: [new RegExp(`^(?!${SIGN_IN_PARAMETER}$)`)] });

  self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
  self.addEventListener('message', ({ data }) => {
    if ((data as WorkerRequest | null)?.type === 'SKIP_WAITING') void self.skipWaiting();
  });
}

/** A proxy's login page in a file's place fails the install, and the version in use stays. */
async function unlessLoginPage({ response }: { response: Response }): Promise<Response | null> {
  const isPage = response.headers.get('Content-Type')?.startsWith('text/html');
  const isForeign = isPage && !(await response.clone().text()).includes('<bk-app');
  return response.status === 200 && !isForeign ? response : null;
}
