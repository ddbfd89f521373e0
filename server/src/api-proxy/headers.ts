import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import type { ProviderSettings } from '../config/api-proxy.ts';
import { READABLE_ENCODINGS } from './decoding.ts';
import { Refusal } from './refusal.ts';

/** Carries Beckon's key where the agent's own login takes the usual place. */
export const KEY_HEADER = 'Beckon-Key';

const OF_ONE_HOP = /^(connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|proxy-.*)$/;
const LOGIN = /^(authorization|x-api-key)$/;
/** What browsers and reverse proxies tell the relay of its user. */
const FOR_THE_RELAY =
  /^(host|cookie|origin|referer|via|forwarded|x-real-ip|(beckon|x-forwarded|remote|tailscale|cf)-.*)$/;
/** Some servers let these overrule the method or path that was checked. */
const OVERRULING = /^x-((http-)?method(-override)?|(original|rewrite)-ur[il])$/;
/** A client would apply these to the relay's own address. */
const ABOUT_THE_SITE = /^(set-cookie|alt-svc|strict-transport-security|access-control-.*)$/;
const BECKON_SECRET = /beckon_[\w-]{43}/;

/** The key that a request shows to the proxy, in any of the places where clients put one. */
export function shownKey(headers: IncomingHttpHeaders): string | undefined {
  const places = [headers[KEY_HEADER.toLowerCase()], headers.authorization, headers['x-api-key']];
  return BECKON_SECRET.exec(places.join(' '))?.[0];
}

/** The headers that pay for a call: the agent's own if it sent them beside Beckon's key, or else the real key. */
export function loginFor(provider: ProviderSettings, headers: IncomingHttpHeaders): OutgoingHttpHeaders {
  const { name, key, fault } = provider;
  const sent = Object.entries(headers).filter(([header, value]) => LOGIN.test(header) && value);
  const isOwn = sent.length > 0 && !sent.some(([, value]) => BECKON_SECRET.test(String(value)));
  if (isOwn) return Object.fromEntries(sent);
  if (key) return name === 'anthropic' ? { 'x-api-key': key } : { authorization: `Bearer ${key}` };
  const advice = `Send your own as usual, and Beckon's in the header ${KEY_HEADER}.`;
  throw new Refusal('unauthorized', fault ?? `The proxy holds no key for ${name}. ${advice}`);
}

export function isHeldKey({ key }: ProviderSettings, login: OutgoingHttpHeaders): boolean {
  return key !== undefined && (login['x-api-key'] === key || login.authorization === `Bearer ${key}`);
}

/** `loginHeader` is the one in which a reverse proxy names its user. */
export function headersForUpstream(headers: IncomingHttpHeaders, loginHeader?: string): OutgoingHttpHeaders {
  const isKeptBack = (name: string): boolean =>
    name === loginHeader || [LOGIN, FOR_THE_RELAY, OVERRULING].some((pattern) => pattern.test(name));
  const encodings = listIn(headers['accept-encoding']).filter((encoding) =>
    READABLE_ENCODINGS.includes(encoding.replace(/\s*;.*/, '')),
  );
  return {
    ...endToEnd(headers, isKeptBack),
    // The answer passes as it comes, but a copy must be read for its usage.
    'accept-encoding': encodings.join(', ') || 'identity',
  };
}

export function headersForClient(headers: IncomingHttpHeaders): OutgoingHttpHeaders {
  return {
    ...endToEnd(headers, (name) => ABOUT_THE_SITE.test(name)),
    'cache-control': 'no-store, no-transform',
    'x-accel-buffering': 'no',
    'x-content-type-options': 'nosniff',
  };
}

function endToEnd(headers: IncomingHttpHeaders, isKeptBack: (name: string) => boolean): OutgoingHttpHeaders {
  const named = listIn(headers.connection);
  const passes = (name: string): boolean =>
    !OF_ONE_HOP.test(name) && !named.includes(name) && !isKeptBack(name);
  return Object.fromEntries(Object.entries(headers).filter(([name]) => passes(name)));
}

function listIn(header = ''): string[] {
  return header.split(',').map((item) => item.trim().toLowerCase());
}
