import { budgetSchema, usageReportSchema } from '@beckon/shared/protocol/usage';
import { createRoute } from '@hono/zod-openapi';
import { compress } from 'hono/compress';
import * as z from 'zod';
import { pageSize } from '../http/parameters.ts';
import { createRouter, givesJson, type Router } from '../http/router.ts';
import type { Meter } from './meter.ts';
import { TOTALS_KEPT_DAYS } from './tables.ts';

const report = createRoute({
  method: 'get',
  path: '/usage',
  tags: ['Usage'],
  summary: 'Tokens and cost by day, project, task, agent and model',
  request: { query: z.object({ days: pageSize({ usual: 30, most: TOTALS_KEPT_DAYS }) }) },
  responses: givesJson(usageReportSchema, 'So many days, ending with today.'),
});

const budgets = createRoute({
  method: 'get',
  path: '/usage/budgets',
  tags: ['Usage'],
  summary: 'How far each budget is used',
  responses: givesJson(z.array(budgetSchema), 'Empty when none is set.'),
});

export function usageRoutes(
  load: () => Promise<Meter>,
  loaded: () => Meter | undefined,
  warnings: () => string[],
): Router {
  const routes = createRouter();
  routes.use('/usage', compress());
  routes.openapi(report, async (c) => {
    const figures = await (await load()).report(c.req.valid('query').days);
    return c.json({ ...figures, warnings: warnings() }, 200);
  });
  routes.openapi(budgets, (c) => c.json(loaded()?.budgets?.list() ?? [], 200));
  return routes;
}
