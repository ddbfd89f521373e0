import type { IncomingHttpHeaders } from 'node:http';

const TOKEN_KINDS = ['tokens', 'input-tokens', 'output-tokens'];
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** `Date` has whole seconds, so a smaller difference says nothing about the clocks. */
const CLOCKS_DIFFER_MS = 2000;

export interface Allowance {
  readonly size?: number;
  readonly left: number;
  readonly resetsInMs: number;
}

/** What one answer says about the rate limit. */
export interface LimitNews {
  readonly requests?: Allowance;
  /** How long no call should be made. */
  readonly pauseMs: number;
}

export function readLimitHeaders(status: number, headers: IncomingHttpHeaders): LimitNews {
  const theirs = Date.parse(headers.date ?? '');
  const now = Math.abs(theirs - Date.now()) > CLOCKS_DIFFER_MS ? theirs : Date.now();
  const told = status === 429 ? retryAfterMs(headers, now) : undefined;
  const spent = TOKEN_KINDS.map((kind) => allowanceOf(kind, headers, now)).filter((kind) => kind?.left === 0);
  return {
    requests: allowanceOf('requests', headers, now),
    pauseMs: told ?? Math.max(0, ...spent.map((kind) => kind?.resetsInMs ?? 0)),
  };
}

function allowanceOf(kind: string, headers: IncomingHttpHeaders, now: number): Allowance | undefined {
  const header = (part: string): string =>
    String(headers[`anthropic-ratelimit-${kind}-${part}`] ?? headers[`x-ratelimit-${part}-${kind}`] ?? '');
  const left = numberIn(header('remaining'));
  const resetsInMs = durationIn(header('reset')) ?? timeUntil(header('reset'), now);
  if (left === undefined || resetsInMs === undefined) return undefined;
  return { size: numberIn(header('limit')) || undefined, left, resetsInMs };
}

function retryAfterMs(headers: IncomingHttpHeaders, now: number): number | undefined {
  const after = headers['retry-after'] ?? '';
  return numberIn(String(headers['retry-after-ms'])) ?? durationIn(after) ?? timeUntil(after, now);
}

/** Seconds, or OpenAI's form, such as `6m0s` or `20ms`. */
function durationIn(text: string): number | undefined {
  const seconds = numberIn(text);
  if (seconds !== undefined) return seconds * 1000;
  if (!/^(\d+(\.\d+)?(ms|s|m|h))+$/.test(text)) return undefined;
  const parts = [...text.matchAll(/([\d.]+)([a-z]+)/g)];
  return parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0);
}

function timeUntil(text: string, now: number): number | undefined {
  const at = Date.parse(text);
  return Number.isNaN(at) ? undefined : Math.max(0, at - now);
}

function numberIn(text: string): number | undefined {
  return /^\d+(\.\d+)?$/.test(text) ? Number(text) : undefined;
}
