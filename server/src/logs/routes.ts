import { outputSchema, searchResultSchema } from '@beckon/shared/protocol/output';
import { createRoute } from '@hono/zod-openapi';
import * as z from 'zod';
import type { CoreLogs } from '../core.ts';
import { optional, pageSize, paneIdSchema, paneParams, wholeNumber } from '../http/parameters.ts';
import { createRouter, givesJson, type Router } from '../http/router.ts';

const tags = ['Panes'];

const output = createRoute({
  method: 'get',
  path: '/panes/{id}/output',
  tags,
  summary: "Read a pane's log and live screen",
  request: {
    params: paneParams,
    query: z.object({
      from: wholeNumber(0).describe('The first line to give. Without it: the last `limit` lines.'),
      limit: pageSize({ usual: 1000, most: 10_000 }),
    }),
  },
  responses: givesJson(outputSchema, 'Fewer lines come when they are very long: go on from `next`.'),
});

const search = createRoute({
  method: 'get',
  path: '/search',
  tags,
  summary: 'Search the logs',
  request: {
    query: z.object({
      q: z.string().min(1).max(1000).describe('Plain text, in any letter case.'),
      pane: optional(paneIdSchema),
      limit: pageSize({ usual: 100, most: 1000 }),
    }),
  },
  responses: givesJson(searchResultSchema, 'Newest first.'),
});

export function logRoutes(logs: CoreLogs): Router {
  return createRouter()
    .openapi(output, (c) => c.json(logs.read(c.req.valid('param').id, c.req.valid('query')), 200))
    .openapi(search, async (c) => {
      const { q, pane, limit } = c.req.valid('query');
      return c.json(await logs.search({ text: q, id: pane, limit }), 200);
    });
}
