import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { notifySettings } from '../config/notify.ts';
import type { Settings } from '../config/settings.ts';
import { Vapid } from '../notify/push/vapid.ts';
import { failure, ok, skip, type Verdict, warning } from './finding.ts';
import type { Diagnosis } from './routes.ts';

/** Judges by each device's latest push, and sends none. */
export function checkPush({ home, notify }: Settings, devices: Diagnosis['push'] | undefined): Verdict[] {
  try {
    if (existsSync(join(home, 'push-keys.json'))) new Vapid(home, notify.contact);
  } catch {
    const fix = 'Restore it, or delete it and open Beckon on each device.';
    return [failure('push-keys.json in the state folder cannot be read.', fix)];
  }
  if (!devices) return [skip('It needs a running relay.')];

  const verdicts = devices.flatMap(({ device, subscribed, failure: cause }) => {
    if (!cause) return subscribed ? ok(`"${device}" is subscribed, and its latest push did not fail.`) : [];
    const fix = subscribed
      ? "Let this machine reach the push service on port 443, check its clock, and send a test from the device's Settings."
      : "Switch notifications on again in that device's Settings.";
    return failure(`The latest push to "${device}" failed: ${cause}`, fix);
  });
  if (verdicts.length === 0) {
    return [
      warning('No device takes notifications.', 'Open the app over HTTPS, and switch them on in Settings.'),
    ];
  }
  if (notify.contact !== notifySettings().contact) return verdicts;
  const fix = 'Set notify.contact to your mail address.';
  return [...verdicts, warning('Push services have no contact to warn before they block you.', fix)];
}
