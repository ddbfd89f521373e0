import {
  attachmentSchema,
  attachRequestSchema,
  waysQuerySchema,
  waysSchema,
} from '@beckon/shared/protocol/attach';
import { upgradeWebSocket } from '@hono/node-server';
import { createRoute } from '@hono/zod-openapi';
import type { WebSocket } from 'ws';
import { requireFreeInput, requireWriter } from '../access/authenticate.ts';
import type { Settings } from '../config/settings.ts';
import { createRouter, givesCreated, givesJson, type Router, takesJson } from '../http/router.ts';
import { RelayError } from '../relay-error.ts';
import type { Attach } from './attach.ts';

const ways = createRoute({
  method: 'get',
  path: '/attach',
  tags: ['Attach'],
  summary: 'The ways into a pane, a task or a workspace',
  request: { query: waysQuerySchema },
  responses: givesJson(waysSchema, 'Each is null where it does not apply.'),
});

const open = createRoute({
  method: 'post',
  path: '/attach',
  tags: ['Attach'],
  summary: 'Open a terminal on a pane, a task or a workspace',
  request: { body: takesJson(attachRequestSchema) },
  responses: givesCreated(attachmentSchema, 'ttyd runs, and waits for its socket to be opened.'),
});

export function attachRoutes(load: () => Promise<Attach>, input: Settings['input']): Router {
  return createRouter()
    .openapi(ways, async (c) => {
      requireWriter(c);
      const { host, ...subject } = c.req.valid('query');
      return c.json(await (await load()).ways(subject, host), 200);
    })
    .openapi(open, async (c) => {
      const admit = () => requireFreeInput(c, input);
      return c.json(await (await load()).open(c.req.valid('json'), c.var.caller, admit), 201);
    });
}

/** A frame and a WebSocket can set no header, so these take a ticket, and nothing else. */
export function ticketRoutes(loaded: () => Attach | undefined): Router {
  const router = createRouter();
  router.get('/attach/page', (c) => {
    const { html, policy } = loaded()?.terminals.page(c.req.query('ticket') ?? '') ?? refuseTicket();
    return c.html(html, 200, { 'Content-Security-Policy': policy, 'X-Frame-Options': 'SAMEORIGIN' });
  });
  router.get('/attach/socket', (c) => {
    if (c.req.header('upgrade')?.toLowerCase() !== 'websocket')
      throw new RelayError('unreadable', '/attach/socket takes a WebSocket.');
    const terminal = loaded()?.terminals.redeem(c.req.query('ticket') ?? '') ?? refuseTicket();
    return upgradeWebSocket(c, { onOpen: (_, { raw }) => terminal.join(raw as WebSocket) });
  });
  return router;
}

function refuseTicket(): never {
  throw new RelayError('unauthorized', 'The ticket is wrong, used or expired.');
}
