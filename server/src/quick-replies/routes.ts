import { quickRepliesRequestSchema, quickRepliesSchema } from '@beckon/shared/protocol/quick-replies';
import { createRoute } from '@hono/zod-openapi';
import { requireWriter } from '../access/authenticate.ts';
import { createRouter, givesJson, type Router, takesJson } from '../http/router.ts';
import type { QuickReplyStore } from './store.ts';

const tags = ['Input'];

const list = createRoute({
  method: 'get',
  path: '/quick-replies',
  tags,
  summary: 'List the saved quick replies',
  responses: givesJson(quickRepliesSchema, 'In the order in which they are offered.'),
});

const replace = createRoute({
  method: 'put',
  path: '/quick-replies',
  tags,
  summary: 'Replace the saved quick replies, for all devices',
  request: { body: takesJson(quickRepliesRequestSchema) },
  responses: givesJson(quickRepliesSchema, 'The list as it was stored.'),
});

export function quickReplyRoutes(store: QuickReplyStore): Router {
  return createRouter()
    .openapi(list, (c) => c.json({ replies: store.list() }, 200))
    .openapi(replace, (c) => {
      requireWriter(c);
      return c.json({ replies: store.replace(c.req.valid('json')) }, 200);
    });
}
