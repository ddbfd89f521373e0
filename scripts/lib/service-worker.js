import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from './project.js';
import { filesIn } from './publish.js';

/** The service worker of the app that has been built into `outDir`. It lists that app's files, so it changes with them. */
export function workerBundle(outDir) {
  const files = filesIn(outDir)
    .filter((name) => !name.endsWith('.md'))
    .sort()
    .map((url) => ({ url, revision: url.startsWith('assets/') ? null : digestOf(join(outDir, url)) }));
  return {
    configFile: false,
    root: fromRoot('pwa'),
    publicDir: false,
    logLevel: 'warn',
    define: { APP_FILES: JSON.stringify(files), 'process.env.NODE_ENV': '"production"' },
    build: {
      outDir,
      emptyOutDir: false,
      license: { fileName: 'licenses-worker.md' },
      // Not a module: older Firefox and Safari run only a classic script as a service worker.
      lib: {
        entry: fromRoot('pwa/src/worker/sw.ts'),
        formats: ['iife'],
        name: 'worker',
        fileName: () => 'sw.js',
      },
    },
  };
}

function digestOf(path) {
  return createHash('sha256').update(readFileSync(path)).digest('hex').slice(0, 16);
}
