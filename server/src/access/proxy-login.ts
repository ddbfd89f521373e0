import type { HonoRequest } from 'hono';
import type { Settings } from '../config/settings.ts';
import { RelayError } from '../relay-error.ts';
import type { Caller } from './caller.ts';
import { isSameSecret } from './secrets.ts';

export type LoginSite = Pick<Settings, 'proxyLogin' | 'publicUrl'>;

/** Whom the proxy has logged in. Any local program can send the name, so it counts only with the secret. */
export function loggedInAtProxy(
  request: HonoRequest,
  { proxyLogin, publicUrl }: LoginSite,
): Caller | undefined {
  if (!proxyLogin) return undefined;
  const written = request.header(proxyLogin.header);
  if (!written) return undefined;
  if (!isSameSecret(request.header('beckon-proxy-secret') ?? '', proxyLogin.secret)) {
    const fault = `${proxyLogin.header} counts only with the secret of proxy_login in Beckon-Proxy-Secret.`;
    throw new RelayError('unauthorized', fault);
  }
  // Node reads a header as Latin-1, and proxies write names in UTF-8.
  const user = Buffer.from(written, 'latin1').toString('utf8');
  if (!proxyLogin.users.includes(user)) {
    throw new RelayError('unauthorized', `${JSON.stringify(user)} is not among proxy_login.users.`);
  }
  if (!isOwnRequest(request, publicUrl)) {
    const cure = 'A program can send a token, or Content-Type: application/json.';
    throw new RelayError('forbidden_origin', `The proxy's login counts only for Beckon's own pages. ${cure}`);
  }
  return { id: `login:${user}`, name: `${user} (proxy login)`, scope: 'write', device: null };
}

/**
 * The login is a cookie, which a browser also sends for a sibling site's forms, pictures and sockets.
 * So this is stricter than the site guard: no extension, and no plain-HTTP twin of the address.
 */
function isOwnRequest(request: HonoRequest, publicUrl: string | undefined): boolean {
  if (!['same-origin', 'none'].includes(request.header('sec-fetch-site') ?? 'none')) return false;
  const origin = request.header('origin');
  if (origin !== undefined)
    return origin === new URL(publicUrl ?? `https://${request.header('host')}`).origin;
  if (request.method === 'GET' || request.method === 'HEAD') return true;
  // No form can send this type, and a script needs a preflight for it, which the relay never grants.
  return /^application\/json\s*(;|$)/i.test(request.header('content-type') ?? '');
}
