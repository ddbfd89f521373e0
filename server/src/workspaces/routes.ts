import {
  firewallSchema,
  newLimitsSchema,
  newWorkspaceSchema,
  unpushedSchema,
  type Workspace,
  workspaceSchema,
  workspaceSetupSchema,
} from '@beckon/shared/protocol/workspaces';
import { createRoute, z } from '@hono/zod-openapi';
import { requireFreeInput } from '../access/authenticate.ts';
import type { Settings } from '../config/settings.ts';
import { createRouter, givesCreated, givesJson, type Router, refusal, takesJson } from '../http/router.ts';
import type { Fleet } from './fleet.ts';

const tags = ['Workspaces'];
const params = z.object({ name: z.string() });

const list = createRoute({
  method: 'get',
  path: '/workspaces',
  tags,
  summary: 'List the workspaces',
  responses: givesJson(z.array(workspaceSchema), 'By name.'),
});

const create = createRoute({
  method: 'post',
  path: '/workspaces',
  tags,
  summary: 'Create a workspace',
  request: { body: takesJson(newWorkspaceSchema) },
  responses: givesCreated(workspaceSchema, 'The workspace, whose provisioning has begun.'),
});

const get = createRoute({
  method: 'get',
  path: '/workspaces/{name}',
  tags,
  summary: 'Get a workspace',
  request: { params },
  responses: givesJson(workspaceSchema, 'The workspace.'),
});

const start = createRoute({
  method: 'post',
  path: '/workspaces/{name}/start',
  tags,
  summary: 'Start a workspace, and provision it again if that failed or its settings have changed',
  request: { params, body: { ...takesJson(newLimitsSchema), required: false } },
  responses: givesJson(workspaceSchema, 'The workspace, whose start has begun.'),
});

const stop = createRoute({
  method: 'post',
  path: '/workspaces/{name}/stop',
  tags,
  summary: 'Stop a workspace and all that runs in it',
  request: { params },
  responses: givesJson(workspaceSchema, 'The workspace, whose stop has begun.'),
});

const unpushed = createRoute({
  method: 'get',
  path: '/workspaces/{name}/unpushed',
  tags,
  summary: 'Find the work that only a workspace has',
  request: { params },
  responses: givesJson(unpushedSchema, 'What destroying it would lose.'),
});

const firewall = createRoute({
  method: 'get',
  path: '/workspaces/{name}/firewall',
  tags,
  summary: "Try from inside whether the firewall's rules hold",
  request: { params },
  responses: givesJson(firewallSchema, 'The result, and the rules.'),
});

const destroy = createRoute({
  method: 'delete',
  path: '/workspaces/{name}',
  tags,
  summary: 'Destroy a workspace and its volume',
  request: {
    params,
    query: z.object({
      confirm: z.string().optional().describe('The name again.'),
      discard: z
        .enum(['true', 'false'])
        .optional()
        .describe('Also if work is not pushed, or nobody could look.'),
    }),
  },
  responses: { 202: givesJson(workspaceSchema, 'It leaves the list once it is gone.')[200], ...refusal },
});

const setup = createRoute({
  method: 'get',
  path: '/workspace-setup',
  tags,
  summary: 'Check the tools that workspaces need',
  responses: givesJson(workspaceSetupSchema, 'The tools, the templates, and what a new workspace gets.'),
});

interface LazyFleet {
  /** It loads nothing. */
  list(): Workspace[];
  load(): Promise<Fleet>;
}

export function workspaceRoutes(fleet: LazyFleet, input: Settings['input']): Router {
  const { load } = fleet;
  return createRouter()
    .openapi(list, (c) => c.json(fleet.list(), 200))
    .openapi(create, async (c) => {
      requireFreeInput(c, input);
      return c.json(await (await load()).create(c.req.valid('json')), 201);
    })
    .openapi(get, async (c) => c.json((await load()).view(c.req.valid('param').name), 200))
    .openapi(start, async (c) => {
      requireFreeInput(c, input);
      return c.json((await load()).startOne(c.req.valid('param').name, c.req.valid('json')), 200);
    })
    .openapi(stop, async (c) => {
      requireFreeInput(c, input);
      const { name } = c.req.valid('param');
      const loaded = await load();
      loaded.keeper(name).stop();
      return c.json(loaded.view(name), 200);
    })
    .openapi(unpushed, async (c) => c.json(await (await load()).unpushed(c.req.valid('param').name), 200))
    .openapi(firewall, async (c) => c.json(await (await load()).firewall(c.req.valid('param').name), 200))
    .openapi(destroy, async (c) => {
      requireFreeInput(c, input);
      const { confirm, discard } = c.req.valid('query');
      const consent = { confirm, discard: discard === 'true' };
      return c.json(await (await load()).destroy(c.req.valid('param').name, consent), 202);
    })
    .openapi(setup, async (c) => c.json(await (await load()).setup(), 200));
}
