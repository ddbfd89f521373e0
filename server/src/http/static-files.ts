import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { serveStatic } from '@hono/node-server/serve-static';
import type { MiddlewareHandler } from 'hono';
import { RelayError } from '../relay-error.ts';

/** The app's files, compressed at build time. Any other request passes on. */
export function staticFiles(root: string): MiddlewareHandler {
  const serve = existsSync(root) ? serveStatic({ root, precompressed: true }) : undefined;
  return async function staticFiles(c, next) {
    const { path, method } = c.req;
    if (method !== 'GET' && method !== 'HEAD') return next();
    const isHashed = path.startsWith('/assets/');
    const file = await serve?.(c, async () => {});
    if (file) {
      file.headers.set('Cache-Control', isHashed ? 'public, max-age=31536000, immutable' : 'no-cache');
      file.headers.set('Vary', 'Accept-Encoding');
      return file;
    }
    if (path === '/' && method === 'GET') {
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

/** The extensions' zips, which lie beside the app's folder. `npm start` builds the browser's while the relay runs. */
export function extensionDownloads(appFolder: string): MiddlewareHandler {
  return async function extensionDownloads(c, next) {
    const name = /^\/(extension\/beckon-(?:chrome|firefox)\.zip|editor\/beckon\.vsix)$/.exec(c.req.path)?.[1];
    if (!name || !['GET', 'HEAD'].includes(c.req.method)) return next();
    const zip = await readFile(join(appFolder, '..', name)).catch(() => undefined);
    if (!zip) throw new RelayError('not_found', 'The extension is not built. Run `npm run build`.');
    // As a zip, a browser would add that ending to the editor's, or unpack it.
    const type = name.endsWith('.zip') ? 'application/zip' : 'application/octet-stream';
    return c.body(zip, 200, { 'Content-Type': type, 'Cache-Control': 'no-cache' });
  };
}
