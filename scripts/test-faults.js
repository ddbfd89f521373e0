import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { fail, fromRoot, root } from './lib/project.js';
import { buildIfChanged, installDependencies, requireNode } from './lib/setup.js';
import { ensureProgram } from './lib/system-packages.js';

const USAGE = 'Usage: npm run test:faults -- [--seed NUMBER] [--count NUMBER]';

requireNode();
const { seed = String(randomInt(1e9)), count = '10000' } = readFlags();
for (const [flag, value] of Object.entries({ seed, count }))
  if (!/^[1-9]\d{0,8}$/.test(value))
    fail(`--${flag} must be a whole number from 1, not "${value}". ${USAGE}`);
if (!ensureProgram('tmux')) process.exit(1);
installDependencies();
buildIfChanged();

const { runnerImport } = await import('vite');
const { module } = await runnerImport(fromRoot('e2e/faults/main.ts'), { root });
process.exit((await module.runAndPrint(Number(seed), Number(count))) ? 0 : 1);

function readFlags() {
  try {
    return parseArgs({ options: { seed: { type: 'string' }, count: { type: 'string' } } }).values;
  } catch (error) {
    return fail(`${error.message}. ${USAGE}`);
  }
}
