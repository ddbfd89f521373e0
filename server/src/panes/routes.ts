import { panePatchSchema, paneSchema } from '@beckon/shared/protocol/pane';
import { createRoute } from '@hono/zod-openapi';
import * as z from 'zod';
import { requireWriter } from '../access/authenticate.ts';
import type { CorePanes } from '../core.ts';
import { paneParams } from '../http/parameters.ts';
import { createRouter, givesJson, givesNothing, type Router, takesJson } from '../http/router.ts';

const tags = ['Panes'];

const list = createRoute({
  method: 'get',
  path: '/panes',
  tags,
  summary: 'List the panes',
  responses: givesJson(z.array(paneSchema), 'Closed ones too, until they expire or are dismissed.'),
});

const get = createRoute({
  method: 'get',
  path: '/panes/{id}',
  tags,
  summary: 'Get one pane',
  request: { params: paneParams },
  responses: givesJson(paneSchema, 'The pane.'),
});

const update = createRoute({
  method: 'patch',
  path: '/panes/{id}',
  tags,
  summary: 'Name or mute a pane. Nothing changes in tmux',
  request: { params: paneParams, body: takesJson(panePatchSchema) },
  responses: givesJson(paneSchema, 'The pane as it is now.'),
});

const markSeen = createRoute({
  method: 'post',
  path: '/panes/{id}/seen',
  tags,
  summary: 'Clear a finished turn or an error, on every device',
  request: { params: paneParams },
  responses: givesJson(paneSchema, 'The pane as it is now.'),
});

const dismiss = createRoute({
  method: 'delete',
  path: '/panes/{id}',
  tags,
  summary: 'Forget a closed pane and its log',
  request: { params: paneParams },
  responses: givesNothing('It is gone.'),
});

export function paneRoutes(panes: CorePanes): Router {
  return createRouter()
    .openapi(list, (c) => c.json(panes.list(), 200))
    .openapi(get, (c) => c.json(panes.get(c.req.valid('param').id), 200))
    .openapi(update, (c) => {
      requireWriter(c);
      return c.json(panes.update(c.req.valid('param').id, c.req.valid('json')), 200);
    })
    .openapi(markSeen, (c) => {
      requireWriter(c);
      return c.json(panes.markSeen(c.req.valid('param').id), 200);
    })
    .openapi(dismiss, (c) => {
      requireWriter(c);
      panes.dismiss(c.req.valid('param').id);
      return c.body(null, 204);
    });
}
