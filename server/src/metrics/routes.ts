import { createRoute } from '@hono/zod-openapi';
import * as z from 'zod';
import { createRouter, type Router, refusal } from '../http/router.ts';
import type { MetricParts } from './families.ts';
import { Tally } from './tally.ts';

const CONTENT_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

const metrics = createRoute({
  method: 'get',
  path: '/metrics',
  tags: ['Monitoring'],
  summary: 'Figures for Prometheus',
  responses: {
    200: { description: "Prometheus's text format.", content: { 'text/plain': { schema: z.string() } } },
    ...refusal,
  },
});

/** Nearly all is worked out when it is asked for, by code that is loaded then. */
export function metricRoutes(parts: MetricParts): Router {
  const tally = new Tally(parts.core);
  return createRouter().openapi(metrics, async (c) => {
    const [{ familiesOf }, { exposition }] = await Promise.all([
      import('./families.ts'),
      import('./exposition.ts'),
    ]);
    return c.text(exposition(familiesOf(parts, tally)), 200, { 'Content-Type': CONTENT_TYPE });
  });
}
