/** The app's address, sub-path included. The service worker's script lies there too. */
export const BASE = new URL('.', location.href);

/** Names a database, a lock or a channel. The path keeps apart two relays behind one host. */
export function scoped(name: string): string {
  return `beckon:${BASE.pathname}:${name}`;
}

/** In the app's address, it makes the page come from the network and not from the cache. */
export const SIGN_IN_PARAMETER = 'sign-in';
