// The address may be wrong, or someone else's. It is sent no token: only a probe, which opens nothing else.
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { isLoopback } from '../access/addresses.ts';
import { failure, ok, skip, type Verdict, warning } from './finding.ts';
import type { Diagnosis } from './routes.ts';

export const TIMEOUT_MS = 10_000;

const MAX_BODY_LENGTH = 4096;
const POINT_AT_RELAY =
  "Point the proxy at this relay's port, and have it strip any path. Or correct public_url.";

export interface Route {
  readonly address: Verdict;
  readonly streaming: Verdict[];
}

interface Trial {
  readonly diagnosis: Diagnosis;
  /** Of the proxy's login. */
  readonly cookie: string | undefined;
  readonly newTicket: () => Promise<string>;
}

/** Goes the way of a device: to the public address, through the proxy, and back to this relay. */
export async function checkPublicAddress({ diagnosis, cookie, newTicket }: Trial): Promise<Route> {
  const { app_url: url, probe, run } = diagnosis;
  const headers = { origin: new URL(url).origin, ...(cookie && { cookie }) };
  const stopped = (address: Verdict): Route => ({ address, streaming: [skip('The relay was not reached.')] });
  const get = (path: string) =>
    fetch(new URL(path, url), { headers, redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) });

  try {
    const health = await get('health');
    const body = await readUntil(health, () => false);
    if (!body.includes('{"status":"ok"}')) return stopped(notTheRelay(url, health, body));
  } catch (error) {
    return stopped(unreachable(url, error as Error));
  }

  const stream = await get(`diagnosis/stream?probe=${probe}`).catch(() => undefined);
  const heard = stream ? await readUntil(stream, (text) => text.includes(run)).catch(() => '') : '';
  if (stream && !stream.ok) return stopped(notTheRelay(url, stream, heard));
  if (!heard.includes(run)) {
    return { address: ok(`A relay answers at ${url}`), streaming: [heldBack()] };
  }
  const events = heard.includes('event: last') ? heldBack() : ok('Server-sent events arrive at once.');
  return {
    address: reached(url),
    streaming: [events, await checkWebSocket(url, await newTicket(), headers)],
  };
}

function reached(url: string): Verdict {
  if (!url.startsWith('http:') || !isLoopback(new URL(url).host)) return ok(`${url} leads to this relay.`);
  return warning(
    `${url} works on this machine only.`,
    'Put a proxy in front, and set public_url to its address.',
  );
}

function heldBack(): Verdict {
  return warning(
    'The proxy holds server-sent events back, so the app polls and questions come up to 2 s later.',
    'Switch off its buffering and compression for this site. In nginx: `proxy_buffering off`.',
  );
}

function unreachable(url: string, error: Error): Verdict {
  const { code, message } = (error.cause ?? error) as NodeJS.ErrnoException;
  const cause = typeof code === 'string' ? code : message;
  let fix =
    'Start the proxy and open its port. Some routers do not let a server reach its own public address.';
  if (/ENOTFOUND|EAI_AGAIN/.test(cause)) fix = 'Give the name a DNS record, or correct public_url.';
  if (/CERT|SSL|TLS|SIGNATURE/.test(cause)) fix = 'Mend HTTPS, as the next finding says.';
  return failure(`${url} cannot be reached from here: ${cause}`, fix);
}

function notTheRelay(url: string, { status, headers }: Response, body: string): Verdict {
  if (/"forbidden_(host|origin)"/.test(body)) {
    return failure(`A relay at ${url} refuses that address.`, 'Have the proxy pass Host on unchanged.');
  }
  if (body.includes('The probe is wrong')) return failure(`${url} leads to another relay.`, POINT_AT_RELAY);
  if (body.includes('"unauthorized"'))
    return failure(`The proxy leaves the path of ${url} on.`, POINT_AT_RELAY);
  if (status >= 502 && status <= 504) {
    return failure(`The proxy at ${url} cannot reach the relay (${status}).`, POINT_AT_RELAY);
  }
  if (headers.get('location')?.startsWith(url.replace(/^http:/, 'https:')) && url.startsWith('http:')) {
    return failure(`${url} redirects to HTTPS.`, 'Start public_url with https://.');
  }
  if (status === 401 || status === 403 || (status >= 300 && status < 400)) {
    return warning(
      `${url} asks for a login (${status}), so what lies behind it was not checked.`,
      "Save your login's cookie in a file, as NAME=VALUE, and give that to --cookie-file.",
    );
  }
  return failure(`${url} answers with ${status}, and not as Beckon.`, POINT_AT_RELAY);
}

async function checkWebSocket(
  url: string,
  ticket: string,
  headers: Record<string, string>,
): Promise<Verdict> {
  const socket = new WebSocket(new URL(`ws?ticket=${ticket}`, url), { headers });
  try {
    await once(socket, 'message', { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return ok('A WebSocket gets through.');
  } catch (error) {
    const fix = 'Have the proxy speak HTTP/1.1 to the relay, and pass Upgrade and Connection on.';
    return warning(`A WebSocket does not get through: ${(error as Error).message}`, fix);
  } finally {
    socket.on('error', () => {}).terminate();
  }
}

async function readUntil({ body }: Response, isEnough: (text: string) => boolean): Promise<string> {
  let text = '';
  for await (const piece of body ?? []) {
    text += Buffer.from(piece).toString();
    if (isEnough(text) || text.length > MAX_BODY_LENGTH) break;
  }
  return text;
}
