import type { Context, MiddlewareHandler } from 'hono';
import { auth as readBasicAuth } from 'hono/utils/basic-auth';
import type { Settings } from '../config/settings.ts';
import type { RelayEnv } from '../http/router.ts';
import { RelayError } from '../relay-error.ts';
import type { Access } from './access.ts';
import { type Caller, OWNER } from './caller.ts';
import { type LoginSite, loggedInAtProxy } from './proxy-login.ts';

/** Lets a request through only with a token or a proxy's login. It sends no WWW-Authenticate: browsers would open a pop-up. */
export function authenticate(
  access: Access,
  settings: Pick<Settings, 'readOnly' | 'proxyLogin' | 'publicUrl'>,
): MiddlewareHandler<RelayEnv> {
  return async function authenticate(c, next) {
    const caller = identify(c, access, settings);
    if (caller.scope === 'report' && !c.req.path.startsWith('/v1/'))
      throw new RelayError(
        'report_only',
        `A reporter's token can use the /v1 routes, and not ${c.req.path.slice(0, 200)}.`,
      );
    if (c.req.method !== 'GET' && c.req.method !== 'HEAD') access.countChange(caller);
    c.set('caller', caller);
    c.set('sender', { device: caller.name, mayWrite: caller.scope === 'write' && !settings.readOnly });
    await next();
  };
}

/** A body can take its time to arrive, and its sender may have been revoked meanwhile. */
export function refuseRevoked(access: Access): MiddlewareHandler<RelayEnv> {
  return async function refuseRevoked(c, next) {
    if (access.isRevoked(c.var.caller)) throw new RelayError('unauthorized', 'This device was revoked.');
    await next();
  };
}

/** For pairing and revoking, which `--read-only` leaves possible. */
export function requireWriteScope(caller: Caller): void {
  if (caller.scope !== 'write') throw new RelayError('read_only', 'This device was paired to look only.');
}

export function requireWriter(c: Context<RelayEnv>): void {
  requireWriteScope(c.var.caller);
  if (!c.var.sender.mayWrite) throw new RelayError('read_only', 'The relay runs in read-only mode.');
}

/** For what starts an agent, or holds a prompt or a shell command. */
export function requireFreeInput(c: Context<RelayEnv>, input: Settings['input']): void {
  requireWriter(c);
  if (input === 'answers_only')
    throw new RelayError('answers_only', 'This relay takes nothing but answers to open questions.');
}

/** Whose sessions the caller reports on. The command's token changes at each start, so it shares the owner's. */
export function reporterOf(caller: Caller): string {
  if (caller.scope === 'report') return caller.id;
  requireWriteScope(caller);
  return caller.device?.id ?? OWNER.id;
}

function identify(c: Context, access: Access, site: LoginSite): Caller {
  const ticket = c.req.path === '/ws' ? c.req.query('ticket') : undefined;
  if (ticket !== undefined)
    return access.redeemTicket(ticket) ?? refuse('The ticket is wrong, used or expired.');
  const probe = c.req.path === '/diagnosis/stream' ? c.req.query('probe') : undefined;
  if (probe !== undefined)
    return access.probes.redeem(probe) ?? refuse('The probe is wrong, used or expired.');

  const token = readToken(c);
  const caller = token ? access.identify(token) : undefined;
  if (caller) return caller;
  // A revoked device must learn that it is, also while its login at the proxy lasts.
  const user = c.req.header('beckon-token') ? undefined : loggedInAtProxy(c.req, site);
  if (user) return user;
  if (token) refuse('The token is wrong, or its device was revoked.');
  refuse('A token is needed: in Beckon-Token, as Bearer, or as the password of Basic.');
}

/** Beckon-Token comes first, because Authorization may be meant for a proxy. */
function readToken(c: Context): string | undefined {
  const bearer = /^bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
  return c.req.header('beckon-token') || bearer || readBasicAuth(c.req.raw)?.password;
}

function refuse(message: string): never {
  throw new RelayError('unauthorized', message);
}
