import { conversationSchema } from '@beckon/shared/protocol/conversation';
import { createRoute } from '@hono/zod-openapi';
import { compress } from 'hono/compress';
import * as z from 'zod';
import type { Core } from '../core.ts';
import type { FeedFactory } from '../events/stream.ts';
import { optional, pageSize, paneParams, wholeNumber } from '../http/parameters.ts';
import { createRouter, givesJson, type Router } from '../http/router.ts';
import type { Conversations } from './conversations.ts';
import { ConversationFeed } from './feed.ts';

const query = z
  .object({
    before: wholeNumber(0).describe("An earlier page's `earlier`. Without a cursor: the last page."),
    after: wholeNumber(0).describe("An earlier page's `cursor`: gives what was added or changed since."),
    conversation_id: optional(z.string().max(100)).describe(
      'The conversation that the cursor is from. If the pane has another by now, its last page comes.',
    ),
    q: optional(z.string().max(1000)).describe('Only entries that hold this text, in any letter case.'),
    limit: pageSize({ usual: 100, most: 500 }),
  })
  .refine(({ before, after }) => before === undefined || after === undefined, {
    path: ['after'],
    error: 'expected either `before` or `after`',
  });

const read = createRoute({
  method: 'get',
  path: '/panes/{id}/conversation',
  tags: ['Panes'],
  summary: "Page through an agent's own transcript",
  request: { params: paneParams, query },
  responses: givesJson(conversationSchema, 'Fewer entries come when they are very long.'),
});

/** The route and the events. The readers are loaded at the first request. */
export function conversationFeature(core: Core): { routes: Router; feed: FeedFactory } {
  let conversations: Conversations | undefined;
  const routes = createRouter();
  routes.use('/panes/:id/conversation', compress());
  routes.openapi(read, async (c) => {
    conversations ??= (await import('./conversations.ts')).conversationsOf(core);
    return c.json(await conversations.read(c.req.valid('param').id, c.req.valid('query')), 200);
  });
  return { routes, feed: ({ uid }, wake) => new ConversationFeed(core, () => conversations, uid, wake) };
}
