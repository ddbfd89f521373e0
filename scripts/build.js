// usage: build.js [--clean] [server] [pwa]
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { build } from 'vite';
import { pwaBundle, serverBundle } from './lib/bundles.js';
import { fail, fromRoot } from './lib/project.js';
import { precompress, publish } from './lib/publish.js';
import { workerBundle } from './lib/service-worker.js';
import { forgetBuild } from './lib/setup.js';

// Under any other value Vite builds the libraries' debug versions, and an app with no service worker.
process.env.NODE_ENV = 'production';

const BUNDLES = { server: serverBundle, pwa: pwaBundle };

const { values, positionals } = parseArgs({
  options: { clean: { type: 'boolean' } },
  allowPositionals: true,
});
const parts = positionals.length > 0 ? positionals : Object.keys(BUNDLES);
const unknown = parts.find((part) => !Object.hasOwn(BUNDLES, part));
if (unknown) fail(`There is no part "${unknown}" to build. Choose from: ${Object.keys(BUNDLES).join(', ')}.`);

forgetBuild();
mkdirSync(fromRoot('dist'), { recursive: true });
for (const part of parts) {
  const staging = mkdtempSync(fromRoot('dist', `.${part}-`));
  try {
    await build(BUNDLES[part](staging));
    if (part === 'pwa') {
      await build(workerBundle(staging));
      precompress(staging);
    }
    publish(staging, fromRoot('dist', part), values);
    console.log(`Built dist/${part}`);
  } catch (error) {
    console.error(`Could not build dist/${part}: ${error.message}`);
    process.exitCode = 1;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
