import type { QuietHours } from '@beckon/shared/protocol/notify';

/** Without a time zone, the relay's own counts. */
export function isQuiet(hours: QuietHours | null, timeZone: string | undefined, now: number): boolean {
  if (!hours) return false;
  const { from, to } = hours;
  const format = { timeZone, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
  const time = new Date(now).toLocaleTimeString('en-GB', format);
  return from < to ? from <= time && time < to : from <= time || time < to;
}
