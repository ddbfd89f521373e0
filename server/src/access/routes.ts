import {
  deviceSchema,
  pairingRequestSchema,
  pairingSchema,
  redeemedSchema,
  redeemRequestSchema,
  sessionSchema,
  ticketSchema,
} from '@beckon/shared/protocol/access';
import { createRoute } from '@hono/zod-openapi';
import * as z from 'zod';
import type { Settings } from '../config/settings.ts';
import { VERSION } from '../config/version.ts';
import { readJsonBody } from '../http/json-body.ts';
import { createRouter, givesJson, givesNothing, type Router, takesJson } from '../http/router.ts';
import type { Access } from './access.ts';
import { isLoopback } from './addresses.ts';
import { requireWriteScope } from './authenticate.ts';

const tags = ['Access'];

const health = createRoute({
  method: 'get',
  path: '/health',
  tags,
  summary: 'Whether the relay is up',
  security: [],
  responses: givesJson(z.object({ status: z.literal('ok') }), 'It is.'),
});

const redeem = createRoute({
  method: 'post',
  path: '/pairings/redeem',
  tags,
  summary: "Trade a pairing code for a device's token",
  security: [],
  middleware: readJsonBody,
  request: { body: takesJson(redeemRequestSchema) },
  responses: givesJson(redeemedSchema, 'The token, which is shown only here.'),
});

const session = createRoute({
  method: 'get',
  path: '/session',
  tags,
  summary: 'Who the caller is, and what it may do',
  responses: givesJson(sessionSchema, 'The session.'),
});

const openPairing = createRoute({
  method: 'post',
  path: '/pairings',
  tags,
  summary: 'Make a code that pairs one device',
  request: { body: takesJson(pairingRequestSchema) },
  responses: givesJson(pairingSchema, 'It works once, for ten minutes.'),
});

const listDevices = createRoute({
  method: 'get',
  path: '/devices',
  tags,
  summary: 'List the paired devices',
  responses: givesJson(z.array(deviceSchema), 'Oldest first.'),
});

const revokeDevice = createRoute({
  method: 'delete',
  path: '/devices/{id}',
  tags,
  summary: 'Revoke a device. Any device may revoke itself',
  request: { params: z.object({ id: z.string() }) },
  responses: givesNothing('Its token, tickets, open pairings and streams are ended.'),
});

const issueTicket = createRoute({
  method: 'post',
  path: '/tickets',
  tags,
  summary: 'Get a ticket for /ws, where a browser cannot send a header',
  responses: givesJson(ticketSchema, 'It works once, for 30 seconds.'),
});

/** The routes that need no token. */
export function openRoutes(access: Access): Router {
  return createRouter()
    .openapi(health, (c) => c.json({ status: 'ok' as const }, 200))
    .openapi(redeem, (c) => c.json(access.pair(c.req.valid('json')), 200));
}

export function accessRoutes(access: Access, settings: Settings, appUrl: string): Router {
  /** Without a public_url, the address at which another device has the app open is known to work. */
  function pairingUrl(code: string, origin = ''): string {
    const isRemotePage = /^https?:/.test(origin) && !isLoopback(new URL(origin).host);
    return `${settings.publicUrl ?? (isRemotePage ? `${origin}/` : appUrl)}#pair=${code}`;
  }

  return createRouter()
    .openapi(session, (c) => {
      const { device, scope } = c.var.caller;
      return c.json(
        {
          device,
          scope,
          read_only: settings.readOnly,
          input: settings.input,
          logs_keep_ms: settings.logs.keepMs,
          version: VERSION,
        },
        200,
      );
    })
    .openapi(openPairing, (c) => {
      requireWriteScope(c.var.caller);
      const { code, expires_at } = access.pairings.open(c.req.valid('json'), c.var.caller);
      return c.json({ code, url: pairingUrl(code, c.req.header('origin')), expires_at }, 200);
    })
    .openapi(listDevices, (c) => c.json(access.devices.list(), 200))
    .openapi(revokeDevice, (c) => {
      const { id } = c.req.valid('param');
      if (id !== c.var.caller.id) requireWriteScope(c.var.caller);
      access.revoke(id);
      return c.body(null, 204);
    })
    .openapi(issueTicket, (c) => c.json(access.issueTicket(c.var.caller), 200));
}
