/*
 * A browser stops a worker after 30 s without an event or a call to its API, open stream or not. So the worker
 * makes a call every few seconds. Should it be stopped all the same, an alarm or a change of tab starts it again.
 */
import type { Relays } from './relays.ts';

const TICK_MS = 2000;
/** A tick this late means that the computer slept. */
const SLEPT_MS = 10_000;
const ALARM = 'revive';
/** Chrome makes this 30 s for a packed extension. */
const ALARM_MINUTES = 10 / 60;

export function stayAwake(relays: Relays): void {
  let ticker: ReturnType<typeof setInterval> | undefined;
  let tickedAt = Date.now();

  const tick = (): void => {
    const hasSlept = Math.abs(Date.now() - tickedAt) > SLEPT_MS;
    tickedAt = Date.now();
    for (const relay of relays.all()) {
      if (hasSlept) relay.watch.doubt();
      relay.tick();
    }
  };

  relays.subscribe(() => {
    const isNeeded = relays.all().some(({ watch }) => watch.link !== 'revoked');
    if (isNeeded && ticker === undefined) {
      ticker = setInterval(() => {
        void chrome.runtime.getPlatformInfo();
        tick();
      }, TICK_MS);
      tickedAt = Date.now();
      void chrome.alarms.create(ALARM, { periodInMinutes: ALARM_MINUTES });
    } else if (!isNeeded) {
      clearInterval(ticker);
      ticker = undefined;
      void chrome.alarms.clear(ALARM);
    }
  });

  const reconnect = (): void => {
    for (const relay of relays.all()) relay.watch.doubt();
  };
  addEventListener('online', reconnect);
  addEventListener('offline', reconnect);
  chrome.permissions.onAdded.addListener(reconnect);
  const { alarms, runtime, tabs, windows } = chrome;
  for (const event of [alarms.onAlarm, runtime.onStartup, tabs.onActivated, windows.onFocusChanged]) {
    event.addListener(tick);
  }
}
