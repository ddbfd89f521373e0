import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { fail, fromRoot, root } from './lib/project.js';
import { build, installDependencies, requireNode } from './lib/setup.js';
import { ensureProgram, findChromium, findProgram } from './lib/system-packages.js';

requireNode();
const chromium = ensureProgram('chromium', findChromium);
const ssh = ensureProgram('openssh-client', () => findProgram('ssh-agent'));
const others = ['tmux', 'git', 'openssl', 'restic', 'zsh', 'fish', 'sqlite3'];
if (!chromium || !ssh || !others.every((name) => ensureProgram(name)))
  fail(`The tests run on real Chromium, OpenSSH, ${others.join(', ')}.`);
if (process.platform === 'linux' && !ensureProgram('busybox')) fail('Remote sources are tested on BusyBox.');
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
  'Types of the extension': tool('tsc', '-p', 'extension'),
  'Types of the editor bridge': tool('tsc', '-p', 'extension/editor'),
  'Size of the first load': [process.execPath, [fromRoot('scripts/check-size.js')]],
  'Unit tests': tool('vitest', 'run', '--project', 'unit'),
  'End-to-end tests': tool('vitest', 'run', '--project', 'e2e'),
  'The fault run': tool('vitest', 'run', '--project', 'faults'),
  'Component tests': tool('web-test-runner'),
};

/** How Vitest and Web Test Runner name a test that failed, and the line that says why. */
const FAILED_TEST = /^\s*(FAIL|𐄂|❌) .*\n+.*/gmu;
const MAX_RECALLED = 6;

const results = [];
// Every step runs, so that one run shows all that is wrong. One at a time, so that none starves another.
for (const [name, command] of Object.entries(STEPS)) {
  console.log(`\n── ${name}`);
  results.push(await runStep(name, command));
}

console.log();
for (const { name, passed, seconds } of results)
  console.log(`${passed ? 'ok  ' : 'FAIL'}  ${name} (${seconds} s)`);
// The end of a long log is often all that is kept of it.
for (const { passed, output } of results) {
  const failures = passed ? [] : (output.match(FAILED_TEST) ?? []);
  for (const failure of failures.slice(0, MAX_RECALLED))
    console.log(failure.replace(/\s+/g, ' ').trim().slice(0, 400));
}
if (results.some(({ passed }) => !passed)) process.exit(1);

async function runStep(name, [program, args]) {
  const startedAt = performance.now();
  const child = spawn(program, args, { cwd: root, stdio: ['ignore', 'pipe', 'pipe'] });
  const printed = [];
  for (const stream of ['stdout', 'stderr'])
    child[stream].on('data', (chunk) => printed.push(chunk)).pipe(process[stream]);
  const [status] = await once(child, 'close').catch((error) => [error]);
  if (status instanceof Error) console.error(`${name}: ${status.message}`);
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  const output = stripVTControlCharacters(Buffer.concat(printed).toString());
  return { name, passed: status === 0, seconds, output };
}
