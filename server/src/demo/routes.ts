import { createRoute } from '@hono/zod-openapi';
import { requireWriter } from '../access/authenticate.ts';
import { createRouter, givesNothing, type Router } from '../http/router.ts';
import type { Demo } from './demo.ts';

const tags = ['Demo'];

const start = createRoute({
  method: 'post',
  path: '/demo',
  tags,
  summary: 'Start a few scripted agents on a private tmux server',
  responses: givesNothing('Their panes are listed, with the source `demo`.'),
});

const stop = createRoute({
  method: 'delete',
  path: '/demo',
  tags,
  summary: 'End the demo',
  responses: givesNothing('Its panes, logs and tmux server are gone.'),
});

export function demoRoutes(demo: Demo): Router {
  return createRouter()
    .openapi(start, async (c) => {
      requireWriter(c);
      await demo.start();
      return c.body(null, 204);
    })
    .openapi(stop, async (c) => {
      requireWriter(c);
      await demo.stop();
      return c.body(null, 204);
    });
}
