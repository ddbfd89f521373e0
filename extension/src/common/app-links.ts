import type { RelayView } from './relay-view.ts';

type Relay = Pick<RelayView, 'base' | 'deviceId'>;

/** The app learns from this address which extension shares its browser, so that only one of them notifies. */
export function appLink({ base, deviceId }: Relay): string {
  return `${base}#/?${new URLSearchParams({ extension: deviceId })}`;
}

export function paneLink({ base }: Relay, uid: string, params?: Record<string, string>): string {
  const query = params ? `?${new URLSearchParams(params)}` : '';
  return `${base}#/panes/${encodeURIComponent(uid)}${query}`;
}

/** The app's service worker lets this address through to the proxy. */
export function signInLink({ base }: Relay): string {
  return `${base}?sign-in`;
}
