import { presenceRequestSchema, snoozeRequestSchema } from '@beckon/shared/protocol/notify';
import { paneSchema } from '@beckon/shared/protocol/pane';
import { createRoute } from '@hono/zod-openapi';
import { requireWriter } from '../access/authenticate.ts';
import type { CorePanes } from '../core.ts';
import { paneParams } from '../http/parameters.ts';
import { createRouter, givesJson, givesNothing, type Router, takesJson } from '../http/router.ts';
import type { Notifier } from './notifier.ts';
import type { Presence } from './presence.ts';
import type { Snoozes } from './snoozes.ts';

const tags = ['Notifications'];

const report = createRoute({
  method: 'post',
  path: '/presence',
  tags,
  summary: 'Say that a page is in use, which holds notifications for 25 seconds',
  request: { body: takesJson(presenceRequestSchema) },
  responses: givesNothing('Noted.'),
});

const snooze = createRoute({
  method: 'post',
  path: '/panes/{id}/snooze',
  tags,
  summary: "Put off a pane's notifications",
  request: { params: paneParams, body: takesJson(snoozeRequestSchema) },
  responses: givesJson(paneSchema, 'The pane, with its `snoozed_until`.'),
});

interface Parts {
  readonly panes: CorePanes;
  readonly presence: Presence;
  readonly snoozes: Snoozes;
  readonly notifier: Notifier;
}

export function notifyRoutes({ panes, presence, snoozes, notifier }: Parts): Router {
  return createRouter()
    .openapi(report, (c) => {
      const { id, scope } = c.var.caller;
      presence.report(id, scope === 'write', c.req.valid('json'));
      return c.body(null, 204);
    })
    .openapi(snooze, (c) => {
      requireWriter(c);
      const { uid } = panes.get(c.req.valid('param').id);
      const { minutes } = c.req.valid('json');
      snoozes.set(uid, minutes);
      if (minutes > 0) notifier.snoozed(uid);
      panes.refresh(uid);
      return c.json(panes.get(uid), 200);
    });
}
