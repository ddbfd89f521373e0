import { type HttpsWay, httpsWaySchema } from '@beckon/shared/protocol/https';
import { createRoute } from '@hono/zod-openapi';
import * as z from 'zod';
import { createRouter, givesJson, type Router } from '../http/router.ts';
import { findHttpsWays } from './ways.ts';

const list = createRoute({
  method: 'get',
  path: '/https',
  tags: ['Access'],
  summary: 'Find the ways to put HTTPS in front of the relay',
  responses: givesJson(z.array(httpsWaySchema), 'The shortest first, by what is on the server.'),
});

export function httpsRoutes(port: number): Router {
  /** Requests that overlap share one search, since each search starts processes. */
  let search: Promise<HttpsWay[]> | undefined;
  return createRouter().openapi(list, async (c) => {
    search ??= findHttpsWays(port).finally(() => {
      search = undefined;
    });
    return c.json(await search, 200);
  });
}
