import { attempt, fail, fromRoot } from './lib/project.js';
import { build, installDependencies, requireNode } from './lib/setup.js';
import { ensureProgram, findChromium } from './lib/system-packages.js';

requireNode();
const [tmux, git, openssl, chromium] = [
  ensureProgram('tmux'),
  ensureProgram('git'),
  ensureProgram('openssl'),
  ensureProgram('chromium', findChromium),
];
if (!tmux || !git || !openssl || !chromium) fail('The tests run on real tmux, git, OpenSSL and Chromium.');
process.env.CHROME_PATH = chromium;
installDependencies();
build();

const tool = (name, ...args) => [fromRoot('node_modules/.bin', name), args];

const STEPS = {
  Biome: tool('biome', 'check', '--error-on-warnings'),
  'Types of the protocol': tool('tsc', '-p', '.'),
  'Types of the relay': tool('tsc', '-p', 'server'),
  'Types of the app': tool('tsc', '-p', 'pwa'),
  'Types of the service worker': tool('tsc', '-p', 'pwa/src/worker'),
  'Size of the first load': [process.execPath, [fromRoot('scripts/check-size.js')]],
  'Unit tests': tool('vitest', 'run', '--project', 'unit'),
  'Component tests': tool('web-test-runner'),
  'End-to-end tests': tool('vitest', 'run', '--project', 'e2e'),
};

// Every step runs, so that one run shows all that is wrong.
const results = Object.entries(STEPS).map(([name, [program, args]]) => {
  console.log(`\n── ${name}`);
  const startedAt = performance.now();
  const passed = attempt(program, args);
  return { name, passed, seconds: Math.round((performance.now() - startedAt) / 1000) };
});

console.log();
for (const { name, passed, seconds } of results)
  console.log(`${passed ? 'ok  ' : 'FAIL'}  ${name} (${seconds} s)`);
if (results.some(({ passed }) => !passed)) process.exit(1);
