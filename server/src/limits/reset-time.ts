import type { ParsedComponents } from 'chrono-node';
import { casual } from 'chrono-node/en';

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
/** A time is printed without its seconds, and the message is seen a moment later. */
const JUST_PAST_MS = 2 * MINUTE_MS;
/** For a date without a year: one that is further back than this is next year's. */
const LONG_PAST_MS = 180 * DAY_MS;
const MAX_WORDS = 2000;

const CUE = /\b(?:resets?|try again|retry|available again)\b(.{1,80})/gi;
const ZONE = /\(([A-Za-z]+(?:\/[\w+-]+){0,2})\)/;
/** As Go prints a duration, which chrono does not read: 2h3m4.5s. */
const DURATION = /^\W*(?:in|after) ((?:\d+(?:\.\d+)?[dhms] ?)+)(?![a-z])/;
const UNIT_MS: Record<string, number> = { d: DAY_MS, h: 60 * MINUTE_MS, m: MINUTE_MS, s: 1000 };

/** When a usage limit resets, by its words, which were first seen at `seenAt`. Undefined if they do not say. */
export function resetTime(words: string, seenAt: number): number | undefined {
  for (const [, phrase = ''] of words
    .slice(0, MAX_WORDS)
    .replace(/[\s│┃]+/g, ' ')
    .matchAll(CUE)) {
    const time = afterDuration(phrase, seenAt) ?? atTime(phrase, seenAt);
    if (time !== undefined) return time;
  }
  return undefined;
}

function afterDuration(phrase: string, seenAt: number): number | undefined {
  const parts = DURATION.exec(phrase.replace('less than a minute', '1m'))?.[1]?.matchAll(/([\d.]+)(\w)/g);
  if (!parts) return undefined;
  const lengths = [...parts].map(([, count, unit = '']) => Number(count) * (UNIT_MS[unit] ?? 0));
  return Math.round(lengths.reduce((sum, ms) => sum + ms, seenAt));
}

function atTime(phrase: string, seenAt: number): number | undefined {
  const zone = ZONE.exec(phrase)?.[1];
  const read = (timezone: number, instant: number): ParsedComponents | undefined =>
    casual.parse(phrase.replace(/^ after\b/, ' in'), { instant: new Date(instant), timezone })[0]?.start;
  const first = read(0, seenAt);
  // "Later" and "tomorrow" give no time that a message could be sent at.
  if (!first?.isCertain('hour') && !/^ (?:in|after) \d/.test(phrase)) return undefined;
  if (!first || first.tags().has('result/relativeDate')) return first?.date().getTime();

  const stated = first.isCertain('timezoneOffset') ? first.get('timezoneOffset') : null;
  const offsetAt = (instant: number): number => stated ?? offsetOf(zone, instant);
  if (Number.isNaN(offsetAt(seenAt))) return undefined;
  const instantOf = (wallClock: number): number =>
    wallClock - offsetAt(wallClock - offsetAt(wallClock) * MINUTE_MS) * MINUTE_MS;
  const today = new Date(seenAt + offsetAt(seenAt) * MINUTE_MS);
  const hasDate = first.isCertain('day');
  const times = wallClocks(first, today).map(instantOf);
  return times.find((time) => time >= seenAt - (hasDate ? LONG_PAST_MS : JUST_PAST_MS));
}

/** The times that the words may mean, earliest first, as if their zone were UTC. */
function wallClocks(read: ParsedComponents, today: Date): number[] {
  const at = (year: number, month: number, day: number): number =>
    Date.UTC(year, month, day, read.get('hour') ?? 0, read.get('minute') ?? 0);
  const year = today.getUTCFullYear();
  if (read.isCertain('day')) {
    const years = read.isCertain('year') ? [read.get('year') ?? year] : [year - 1, year, year + 1];
    return years.map((one) => at(one, (read.get('month') ?? 1) - 1, read.get('day') ?? 1));
  }
  const days = Array.from({ length: 9 }, (_, ahead) =>
    at(year, today.getUTCMonth(), today.getUTCDate() + ahead - 1),
  );
  return days.filter(
    (day) => !read.isCertain('weekday') || new Date(day).getUTCDay() === read.get('weekday'),
  );
}

/** In minutes east of UTC. Without a zone, this machine's; NaN for one that is not known. */
function offsetOf(timeZone: string | undefined, instant: number): number {
  try {
    const name = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(instant);
    const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  } catch {
    return Number.NaN;
  }
}
