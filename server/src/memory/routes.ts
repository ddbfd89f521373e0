import { createRoute } from '@hono/zod-openapi';
import * as z from 'zod';
import { requireWriter } from '../access/authenticate.ts';
import type { CorePanes } from '../core.ts';
import { optional, paneParams } from '../http/parameters.ts';
import { createRouter, givesNothing, type Router } from '../http/router.ts';
import type { MemoryWatch } from './watch.ts';

const dismiss = createRoute({
  method: 'delete',
  path: '/panes/{id}/memory-alert',
  tags: ['Panes'],
  summary: "Dismiss a pane's memory alert, on every device",
  request: {
    params: paneParams,
    query: z.object({ at: optional(z.string()).describe("The alert's `at`. A newer alert then stays.") }),
  },
  responses: givesNothing('That alert is gone.'),
});

export function memoryRoutes(watch: MemoryWatch, panes: CorePanes): Router {
  return createRouter().openapi(dismiss, (c) => {
    requireWriter(c);
    const { uid, memory_alert: alert } = panes.get(c.req.valid('param').id);
    const { at = alert?.at } = c.req.valid('query');
    if (alert && at === alert.at) {
      watch.dismiss(uid);
      panes.refresh(uid);
    }
    return c.body(null, 204);
  });
}
