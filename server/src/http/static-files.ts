import { existsSync } from 'node:fs';
import { serveStatic } from '@hono/node-server/serve-static';
import type { MiddlewareHandler } from 'hono';
import { RelayError } from '../relay-error.ts';

/** The app's files, compressed at build time. Any other request passes on. */
export function staticFiles(root: string): MiddlewareHandler {
  const serve = existsSync(root) ? serveStatic({ root, precompressed: true }) : undefined;
  return async function staticFiles(c, next) {
    const { path } = c.req;
    const isHashed = path.startsWith('/assets/');
    const file = await serve?.(c, async () => {});
    if (file) {
      file.headers.set('Cache-Control', isHashed ? 'public, max-age=31536000, immutable' : 'no-cache');
      file.headers.set('Vary', 'Accept-Encoding');
      return file;
    }
    if (path === '/' && c.req.method === 'GET') {
      throw new RelayError(
        'not_found',
        'The app is not built. Run `npm run build`, and start the relay again.',
      );
    }
    // A 401 for these would look like a lost pairing.
    if (isHashed || path === '/favicon.ico') throw new RelayError('not_found', `There is no file ${path}.`);
    await next();
  };
}
