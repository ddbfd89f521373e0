import { esbuildPlugin } from '@web/dev-server-esbuild';
import { chromeLauncher } from '@web/test-runner';
import { LEAN_CHROMIUM_FLAGS } from './e2e/support/chromium-flags.js';
import { findChromium } from './scripts/lib/system-packages.js';

// Chromium's sandbox does not start as root.
const args = [
  '--no-proxy-server',
  ...LEAN_CHROMIUM_FLAGS,
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export default {
  files: ['shared/ui/**/*.test.ts', 'pwa/src/**/*.test.ts', 'extension/src/**/*.test.ts'],
  hostname: '127.0.0.1',
  nodeResolve: { exportConditions: ['production'] },
  plugins: [esbuildPlugin({ ts: true, tsconfig: 'tsconfig.json' })],
  browsers: [chromeLauncher({ launchOptions: { executablePath: findChromium(), args } })],
  // A page in the background gets no frames and no focus.
  concurrency: 1,
  testFramework: { config: { timeout: 90_000 } },
  testsFinishTimeout: 600_000,
  testsStartTimeout: 90_000,
  browserStartTimeout: 90_000,
  testRunnerHtml: (framework) => `<!doctype html>
    <link rel="stylesheet" href="/shared/ui/theme.css" />
    <body><script type="module" src="${framework}"></script></body>`,
};
