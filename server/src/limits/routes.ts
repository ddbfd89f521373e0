import { continueRequestSchema } from '@beckon/shared/protocol/input';
import { continuationSchema, paneSchema } from '@beckon/shared/protocol/pane';
import { createRoute } from '@hono/zod-openapi';
import { requireWriter } from '../access/authenticate.ts';
import { paneParams } from '../http/parameters.ts';
import { createRouter, givesJson, type Router, takesJson } from '../http/router.ts';
import type { Continuations } from './continuations.ts';

const tags = ['Input'];

const schedule = createRoute({
  method: 'post',
  path: '/panes/{id}/continue',
  tags,
  summary: 'Have the relay send a message after a usage limit has reset',
  request: { params: paneParams, body: takesJson(continueRequestSchema) },
  responses: givesJson(paneSchema, 'The pane, with its `continuation`. An earlier one is replaced.'),
});

const remove = createRoute({
  method: 'delete',
  path: '/panes/{id}/continue',
  tags,
  summary: 'Cancel that message, or dismiss its outcome',
  request: { params: paneParams },
  responses: givesJson(continuationSchema, 'As it stood. Only one that was `scheduled` has been cancelled.'),
});

export function limitRoutes(continuations: Continuations): Router {
  return createRouter()
    .openapi(schedule, (c) => {
      requireWriter(c);
      return c.json(continuations.schedule(c.req.valid('param').id, c.req.valid('json'), c.var.caller), 200);
    })
    .openapi(remove, (c) => {
      requireWriter(c);
      return c.json(continuations.remove(c.req.valid('param').id), 200);
    });
}
