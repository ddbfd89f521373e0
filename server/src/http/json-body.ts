import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { RelayError } from '../relay-error.ts';

const limitSize = bodyLimit({
  maxSize: 1024 * 1024,
  onError() {
    throw new RelayError('too_large', 'The body is larger than 1 MiB.');
  },
});

/**
 * Reads a body as JSON whatever its content type, since `curl -d` calls it a form, and none as `{}`.
 * That opens no door to other sites' forms: they have no token, and the Origin check stops them first.
 */
export const readJsonBody: MiddlewareHandler = async (c, next) => {
  if (c.req.method === 'GET' || c.req.method === 'HEAD') return next();
  return limitSize(c, async () => {
    const { url, method, signal } = c.req.raw;
    const body = await readJsonText(c.req.raw);
    const headers = new Headers(c.req.raw.headers);
    headers.set('content-type', 'application/json');
    c.req.raw = new Request(url, { method, headers, body, signal });
    await next();
  });
};

async function readJsonText(request: Request): Promise<string> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await request.arrayBuffer()).trim() || '{}';
    JSON.parse(text);
    return text;
  } catch (error) {
    throw new RelayError('unreadable', `The body is not JSON in UTF-8: ${(error as Error).message}`);
  }
}
