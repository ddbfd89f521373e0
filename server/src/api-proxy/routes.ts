import {
  issuedProxyKeySchema,
  newProxyKeySchema,
  proxiedProviderSchema,
  proxyKeySchema,
} from '@beckon/shared/protocol/api-proxy';
import { createRoute, z } from '@hono/zod-openapi';
import { requireWriter, requireWriteScope } from '../access/authenticate.ts';
import { PROVIDER_NAMES } from '../config/api-proxy.ts';
import {
  createRouter,
  givesCreated,
  givesJson,
  givesNothing,
  type Router,
  takesJson,
} from '../http/router.ts';
import type { Projects } from '../projects/projects.ts';
import { RelayError } from '../relay-error.ts';
import type { ApiProxy } from './proxy.ts';
import { Refusal } from './refusal.ts';

const tags = ['API proxy'];

const providers = createRoute({
  method: 'get',
  path: '/proxy/providers',
  tags,
  summary: 'List the providers of the API proxy, with what their calls have met',
  responses: givesJson(z.array(proxiedProviderSchema), 'Empty while the proxy is off.'),
});

const list = createRoute({
  method: 'get',
  path: '/proxy/keys',
  tags,
  summary: 'List the keys that open the API proxy',
  responses: givesJson(z.array(proxyKeySchema), 'The oldest first, without their secrets.'),
});

const make = createRoute({
  method: 'post',
  path: '/proxy/keys',
  tags,
  summary: 'Make a key for an agent that Beckon does not launch',
  request: { body: takesJson(newProxyKeySchema) },
  responses: givesCreated(issuedProxyKeySchema, 'The key, and how to hand it to an agent.'),
});

const revoke = createRoute({
  method: 'delete',
  path: '/proxy/keys/{id}',
  tags,
  summary: 'Revoke a key',
  request: { params: z.object({ id: z.string().max(100) }) },
  responses: givesNothing('It opens nothing now, and its calls under way were ended.'),
});

export function keyRoutes(proxy: ApiProxy | undefined, projects: Projects): Router {
  const running = (): ApiProxy => {
    if (proxy) return proxy;
    throw new RelayError('wrong_state', 'The API proxy is off. Set api_proxy in config.yaml, and restart.');
  };
  return createRouter()
    .openapi(providers, (c) =>
      c.json(
        [...(proxy?.upstreams.values() ?? [])].map((one) => one.status),
        200,
      ),
    )
    .openapi(list, (c) => c.json(proxy?.keys.list() ?? [], 200))
    .openapi(make, (c) => {
      requireWriter(c);
      const { keys, handovers } = running();
      const { name, project } = c.req.valid('json');
      const { key, secret } = keys.make({
        name,
        project: project && projects.get(project).name,
        device: c.var.caller.device?.id,
      });
      return c.json({ ...key, key: secret, ...handovers.byHand(secret) }, 201);
    })
    .openapi(revoke, (c) => {
      requireWriteScope(c.var.caller);
      running().keys.revoke(c.req.valid('param').id);
      return c.body(null, 204);
    });
}

export function callRoutes(proxy: ApiProxy | undefined): Router {
  const router = createRouter();
  // Claude Code warms its connection with this, and sends no key.
  router.get('/proxy/anthropic/api/hello', (c) => c.body(null, 200));
  for (const name of PROVIDER_NAMES) {
    router.openAPIRegistry.registerPath({
      method: 'post',
      path: `/proxy/${name}/{path}`,
      tags,
      summary: `Call a model of ${name}`,
      description: "The bearer token is a key from /proxy/keys. The relay's own tokens do not open it.",
      request: { params: z.object({ path: z.string().describe("The provider's own, with its slashes.") }) },
      responses: { default: { description: "The provider's answer, or a refusal in the provider's form." } },
    });
    router.all(`/proxy/${name}/*`, (c) => {
      const upstream = proxy?.upstreams.get(name);
      if (proxy && upstream) return proxy.calls.take(upstream, c);
      const cause = `The API proxy is off for ${name}. Set api_proxy.${name} in config.yaml.`;
      return new Refusal('unauthorized', cause).toResponse(name);
    });
  }
  return router;
}
