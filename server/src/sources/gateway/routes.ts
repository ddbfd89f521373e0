import {
  gatewayEventSchema,
  receiptSchema,
  selectedSchema,
  taskDoneSchema,
  taskStateSchema,
  taskUpsertSchema,
} from '@beckon/shared/protocol/gateway';
import { createRoute } from '@hono/zod-openapi';
import * as z from 'zod';
import { reporterOf } from '../../access/authenticate.ts';
import type { CoreGateway } from '../../core.ts';
import { wholeNumber } from '../../http/parameters.ts';
import { createRouter, givesJson, givesNothing, type Router, takesJson } from '../../http/router.ts';

/** Under the time-outs of common proxies and HTTP clients. */
const USUAL_WAIT_SECONDS = 25;
const MAX_WAIT_SECONDS = 300;

const tags = ['Gateway'];

function posting<Path extends string, Schema extends z.ZodType>(path: Path, schema: Schema, summary: string) {
  return createRoute({
    method: 'post',
    path,
    tags,
    summary,
    request: { body: takesJson(schema) },
    responses: givesJson(receiptSchema, 'The pane shows it.'),
  });
}

const postEvent = posting(
  '/v1/events',
  gatewayEventSchema,
  "Report a session's state, or acknowledge an answer",
);
const upsertTask = posting('/v1/tasks/upsert', taskUpsertSchema, 'Begin or describe a session');
const setTaskState = posting('/v1/tasks/state', taskStateSchema, "Report a session's state");
const endTask = posting('/v1/tasks/done', taskDoneSchema, 'End a session');

const getAnswer = createRoute({
  method: 'get',
  path: '/v1/answers',
  tags,
  summary: 'Wait for the answer to a question',
  request: {
    query: z.object({
      sessionId: z.string().min(1).max(200),
      promptId: z.string().min(1).max(200),
      wait: wholeNumber(0).describe(
        `In seconds: ${USUAL_WAIT_SECONDS} by default, at most ${MAX_WAIT_SECONDS}.`,
      ),
    }),
  },
  responses: {
    ...givesJson(selectedSchema, 'It is given again until it is acknowledged.'),
    ...givesNothing('There is none yet. Ask again.'),
  },
});

export function gatewayRoutes(gateway: CoreGateway): Router {
  return createRouter()
    .openapi(postEvent, async (c) => {
      const event = c.req.valid('json');
      const reporter = reporterOf(c.var.caller);
      return c.json(
        await (event.event ? gateway.acknowledge(reporter, event) : gateway.report(reporter, event)),
        200,
      );
    })
    .openapi(upsertTask, async (c) => {
      const { taskId, agent, ...about } = c.req.valid('json');
      const report = { sessionId: taskId, source: agent, ...about };
      return c.json(await gateway.report(reporterOf(c.var.caller), report), 200);
    })
    .openapi(setTaskState, async (c) =>
      c.json(await gateway.reportTask(reporterOf(c.var.caller), c.req.valid('json')), 200),
    )
    .openapi(endTask, async (c) =>
      c.json(await gateway.end(reporterOf(c.var.caller), c.req.valid('json')), 200),
    )
    .openapi(getAnswer, async (c) => {
      const { sessionId, promptId, wait = USUAL_WAIT_SECONDS } = c.req.valid('query');
      const waitMs = Math.min(wait, MAX_WAIT_SECONDS) * 1000;
      const { signal } = c.req.raw;
      const selected = await gateway.answer(reporterOf(c.var.caller), sessionId, {
        promptId,
        waitMs,
        signal,
      });
      return selected ? c.json(selected, 200) : c.body(null, 204);
    });
}
