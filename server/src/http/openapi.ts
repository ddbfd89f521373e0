import { createRoute } from '@hono/zod-openapi';
import * as z from 'zod';
import { VERSION } from '../config/version.ts';
import { givesJson, type Router } from './router.ts';

const SECURITY_SCHEMES = {
  token: { type: 'apiKey', in: 'header', name: 'Beckon-Token' },
  bearer: { type: 'http', scheme: 'bearer' },
  basic: { type: 'http', scheme: 'basic', description: 'Any user name, and the token as the password.' },
} as const;

const description = createRoute({
  method: 'get',
  path: '/openapi.json',
  tags: ['Access'],
  summary: 'This description',
  responses: givesJson(z.looseObject({}), 'OpenAPI 3.1.'),
});

/** Adds /openapi.json, made from the schemas of the routes that `app` has. */
export function describeRoutes(app: Router): void {
  for (const [name, scheme] of Object.entries(SECURITY_SCHEMES)) {
    app.openAPIRegistry.registerComponent('securitySchemes', name, scheme);
  }
  app.openapi(description, (c) => {
    const document = app.getOpenAPI31Document({
      openapi: '3.1.0',
      info: { title: 'Beckon', version: VERSION },
      servers: [{ url: '.' }],
      security: Object.keys(SECURITY_SCHEMES).map((name) => ({ [name]: [] })),
    });
    return c.json({ ...document }, 200);
  });
}
