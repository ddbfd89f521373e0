import { explanationSchema, rulesStatusSchema, thresholdsPatchSchema } from '@beckon/shared/protocol/rules';
import { createRoute } from '@hono/zod-openapi';
import { requireWriter } from '../access/authenticate.ts';
import type { CoreRules } from '../core.ts';
import { paneParams } from '../http/parameters.ts';
import { createRouter, givesJson, type Router, takesJson } from '../http/router.ts';

const tags = ['Rules'];

const status = createRoute({
  method: 'get',
  path: '/rules',
  tags,
  summary: 'Get the rules that are in force',
  responses: givesJson(rulesStatusSchema, 'The adapters and thresholds, and the faults of adapters.yaml.'),
});

const setThresholds = createRoute({
  method: 'patch',
  path: '/rules/thresholds',
  tags,
  summary: 'Set thresholds in adapters.yaml',
  request: { body: takesJson(thresholdsPatchSchema) },
  responses: givesJson(rulesStatusSchema, 'The rules that are now in force.'),
});

const explain = createRoute({
  method: 'get',
  path: '/panes/{id}/explain',
  tags,
  summary: 'Explain how a pane is read',
  request: { params: paneParams },
  responses: givesJson(explanationSchema, 'Its screen, the rule that fired, and a case for the tests.'),
});

export function ruleRoutes(rules: CoreRules): Router {
  return createRouter()
    .openapi(status, (c) => c.json(rules.status(), 200))
    .openapi(setThresholds, (c) => {
      requireWriter(c);
      return c.json(rules.setThresholds(c.req.valid('json')), 200);
    })
    .openapi(explain, async (c) => c.json(await rules.explain(c.req.valid('param').id), 200));
}
