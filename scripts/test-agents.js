import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { withoutNetwork } from './lib/no-network.js';
import { attempt, fail, fromRoot } from './lib/project.js';
import { buildIfChanged, installDependencies, requireNode } from './lib/setup.js';
import { unlessDone } from './lib/stamps.js';
import { ensureProgram } from './lib/system-packages.js';

const PINNED = 'e2e/agents/pinned.json';
const INSTALLED = 'node_modules/.cache/beckon-agents';

requireNode();
if (!ensureProgram('tmux')) process.exit(1);
installDependencies();
buildIfChanged();

// BECKON_AGENTS names a folder into which other releases were installed.
const folder = process.env.BECKON_AGENTS ?? installPinned();
process.env.PATH = `${join(folder, 'node_modules/.bin')}${delimiter}${process.env.PATH}`;

const vitest = [fromRoot('node_modules/.bin/vitest'), 'run', '--project', 'agents', ...process.argv.slice(2)];
const [program, ...args] = [...sealed(), ...vitest];
process.exit(attempt(program, args) ? 0 : 1);

function installPinned() {
  const target = fromRoot(INSTALLED);
  unlessDone(`${INSTALLED}.stamp`, [PINNED], () => {
    console.log('Installing the agents…');
    mkdirSync(target, { recursive: true });
    const dependencies = JSON.parse(readFileSync(fromRoot(PINNED), 'utf8'));
    writeFileSync(join(target, 'package.json'), JSON.stringify({ private: true, dependencies }));
    if (!attempt('npm', ['install', '--prefix', target, '--no-package-lock']))
      fail('The agents could not be installed.');
  });
  return target;
}

/** The agents get a throw-away home in any case. Where the system allows, loopback is also their only network. */
function sealed() {
  const prefix = withoutNetwork();
  if (prefix) return prefix;
  console.warn(
    'Warning: no network namespace (it takes `unshare` and `ip`), so the agents can reach the network.',
  );
  return [];
}
