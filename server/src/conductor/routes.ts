import {
  conductorEntrySchema,
  conductorFilesSchema,
  conductorKindSchema,
  conductorMessageSchema,
  conductorPolicySchema,
  conductorStartSchema,
  conductorStatusSchema,
} from '@beckon/shared/protocol/conductor';
import { createRoute, z } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import { requireFreeInput, requireWriter } from '../access/authenticate.ts';
import type { Settings } from '../config/settings.ts';
import { readJsonBody } from '../http/json-body.ts';
import { optional, pageSize, wholeNumber } from '../http/parameters.ts';
import { createRouter, givesJson, type Router, takesJson } from '../http/router.ts';
import { RelayError } from '../relay-error.ts';
import type { Conductor } from './conductor.ts';

const tags = ['Conductor'];
const givesStatus = givesJson(conductorStatusSchema, 'Its state.');
const givesFiles = givesJson(conductorFilesSchema, 'Your policy and its notes.');

const status = createRoute({
  method: 'get',
  path: '/conductor/status',
  tags,
  summary: "Get the conductor's state and permissions",
  responses: givesStatus,
});

const start = createRoute({
  method: 'post',
  path: '/conductor/start',
  tags,
  summary: 'Start the conductor',
  request: { body: takesJson(conductorStartSchema) },
  responses: givesStatus,
});

const stop = createRoute({
  method: 'post',
  path: '/conductor/stop',
  tags,
  summary: 'Stop the conductor',
  responses: givesStatus,
});

const check = createRoute({
  method: 'post',
  path: '/conductor/check',
  tags,
  summary: 'Have a heartbeat now',
  responses: givesJson(z.object({ changed: z.boolean() }), 'Whether there was anything to tell.'),
});

const log = createRoute({
  method: 'get',
  path: '/conductor/log',
  tags,
  summary: "Read the conductor's log",
  request: {
    query: z.object({
      before: wholeNumber(0),
      kind: optional(conductorKindSchema),
      limit: pageSize({ usual: 50, most: 500 }),
    }),
  },
  responses: givesJson(z.array(conductorEntrySchema), 'Newest first.'),
});

const message = createRoute({
  method: 'post',
  path: '/conductor/message',
  tags,
  summary: 'Send the conductor a message',
  request: { body: takesJson(conductorMessageSchema) },
  responses: givesJson(conductorEntrySchema, 'Its entry in the log, which later gets the reply.'),
});

const files = createRoute({
  method: 'get',
  path: '/conductor/files',
  tags,
  summary: 'Read the policy and the notes',
  responses: givesFiles,
});

const policy = createRoute({
  method: 'put',
  path: '/conductor/policy',
  tags,
  summary: 'Replace the policy',
  request: { body: takesJson(conductorPolicySchema) },
  responses: givesFiles,
});

const tool = createRoute({
  method: 'post',
  path: '/conductor/tools/{name}',
  tags,
  summary: "Use one of the conductor's tools. It takes the conductor's own token, and no other",
  request: {
    params: z.object({ name: z.string() }),
    body: takesJson(z.strictObject({ call_id: z.string().min(1).max(100), input: z.unknown() })),
  },
  responses: givesJson(z.looseObject({}), "The tool's result."),
});

export function conductorRoutes(load: () => Promise<Conductor>, input: Settings['input']): Router {
  return createRouter()
    .openapi(status, async (c) => c.json((await load()).status(), 200))
    .openapi(start, async (c) => {
      requireFreeInput(c, input);
      return c.json(await (await load()).start(c.req.valid('json')), 200);
    })
    .openapi(stop, async (c) => {
      requireWriter(c);
      return c.json(await (await load()).standDown(), 200);
    })
    .openapi(check, async (c) => {
      requireFreeInput(c, input);
      return c.json({ changed: (await load()).checkNow() }, 200);
    })
    .openapi(log, async (c) => c.json((await load()).log(c.req.valid('query')), 200))
    .openapi(message, async (c) => {
      requireFreeInput(c, input);
      return c.json((await load()).message(c.req.valid('json'), c.var.sender.device), 200);
    })
    .openapi(files, async (c) => c.json((await load()).files(), 200))
    .openapi(policy, async (c) => {
      requireFreeInput(c, input);
      return c.json((await load()).setPolicy(c.req.valid('json')), 200);
    });
}

export function toolRoutes(running: () => Conductor | undefined): Router {
  const holderOf = (token = ''): Conductor => {
    const conductor = running();
    if (conductor?.accepts(token)) return conductor;
    throw new RelayError('unauthorized', "This takes the running conductor's own token.");
  };
  const authenticate: MiddlewareHandler = (c, next) => {
    holderOf(c.req.header('beckon-token'));
    return next();
  };
  const router = createRouter();
  router.use(tool.getRoutingPath(), authenticate, readJsonBody);
  return router.openapi(tool, async (c) => {
    const { call_id, input } = c.req.valid('json');
    // Again: it may have been stopped while the body came.
    const conductor = holderOf(c.req.header('beckon-token'));
    return c.json(await conductor.useTool(c.req.valid('param').name, input, call_id), 200);
  });
}
