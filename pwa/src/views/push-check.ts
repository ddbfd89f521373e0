import { type Obstacle, push } from '../data/push.ts';
import type { Check } from './hooks-check.ts';

export const OBSTACLES: Record<Obstacle, string> = {
  insecure: 'Browsers allow them only over HTTPS.',
  not_installed: 'Tap Share, then “Add to Home Screen”. Open Beckon from there, pair it, and turn them on.',
  unsupported: 'This browser has no Web Push, or has none in a private window.',
  blocked: 'They are blocked for Beckon. Allow them in the settings of the browser or the system.',
};

/** No row while the relay has not said how they stand. */
export function pushChecks(): Check[] {
  const { obstacle, status } = push;
  if (obstacle) return [{ ok: false, title: 'No notifications', detail: OBSTACLES[obstacle] }];
  if (!status) return [];
  if (status.last?.failure)
    return [{ ok: false, title: 'The last push failed', detail: 'The reason is below.' }];
  if (!status.subscribed) {
    return [
      { ok: undefined, title: 'Notifications are off', detail: 'Turn them on below, for this device.' },
    ];
  }
  const detail = status.preferences.question
    ? 'A question that waits buzzes here.'
    : 'Questions are switched off.';
  return [{ ok: true, title: 'Notifications are on', detail }];
}
