import { html } from 'lit';
import { abilities } from '../data/index.ts';
import type { Check } from './hooks-check.ts';

export function installCheck(): Check {
  if (!abilities.startsOffline) {
    const detail = isSecureContext
      ? 'This browser has not stored the app. A private window may forbid that.'
      : 'Browsers allow that only over HTTPS.';
    return { ok: false, title: 'Does not start offline', detail };
  }
  const detail = abilities.sendsWhenClosed
    ? 'It starts offline, and sends queued replies even when it is closed.'
    : 'It starts offline. In this browser it must be open to send queued replies.';
  if (matchMedia('(display-mode: standalone)').matches) return { ok: true, title: 'Installed', detail };
  const { install } = abilities;
  // Only iOS has this property.
  const how = 'standalone' in navigator ? 'Tap Share, then “Add to Home Screen”, and pair it there.' : '';
  const action = install && html`<button @click=${install}>Install</button>`;
  return { ok: undefined, title: 'This app is not installed', detail: `${detail} ${how}`, action };
}
