import { sourceStatusSchema } from '@beckon/shared/protocol/pane';
import { createRoute } from '@hono/zod-openapi';
import * as z from 'zod';
import type { CoreSources } from '../core.ts';
import { createRouter, givesJson, type Router } from '../http/router.ts';

const list = createRoute({
  method: 'get',
  path: '/sources',
  tags: ['Panes'],
  summary: 'List the tmux servers that are watched',
  responses: givesJson(z.array(sourceStatusSchema), 'Each with its state.'),
});

export function sourceRoutes(sources: CoreSources): Router {
  return createRouter().openapi(list, (c) => c.json(sources.list(), 200));
}
