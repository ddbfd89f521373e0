// usage: bench.js [PART]...
import { existsSync } from 'node:fs';
import { buildExtension } from './lib/extension.js';
import { withoutNetwork } from './lib/no-network.js';
import { attempt, fail, fromRoot } from './lib/project.js';
import { buildIfChanged, installDependencies, requireNode } from './lib/setup.js';
import { ensureProgram, findChromium } from './lib/system-packages.js';

const OF_THE_RELAY = ['peers', 'relay', 'remote'];
const IN_A_BROWSER = ['app', 'dashboard', 'extension'];
const PARTS = [...OF_THE_RELAY, 'run', 'proxy', ...IN_A_BROWSER];
const PEER = { name: '@gbasin/agentboard-linux-x64', version: '0.13.0' };

const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
const unknown = chosen.find((part) => !PARTS.includes(part));
if (unknown) fail(`There is no benchmark "${unknown}". Choose from: ${PARTS.join(', ')}.`);
if (process.platform !== 'linux' && chosen.some((part) => OF_THE_RELAY.includes(part))) {
  fail(`The parts ${OF_THE_RELAY.join(', ')} read /proc, so they need Linux. Name the others.`);
}

requireNode();
if (!ensureProgram('tmux')) process.exit(1);
if (chosen.some((part) => IN_A_BROWSER.includes(part)) && !ensureProgram('chromium', findChromium))
  process.exit(1);
installDependencies();
buildIfChanged();
if (chosen.includes('extension')) buildExtension();

for (const part of chosen) {
  const load = `import('vite').then((vite) => vite.runnerImport('./e2e/bench/${part}.ts'))`;
  const [program, ...args] = [...(part === 'peers' ? preparePeer() : []), process.execPath, '--eval', load];
  if (!attempt(program, args)) process.exit(1);
}

/** The peer is someone else's binary. It runs only without a network, and this gives the command for that. */
function preparePeer() {
  const sealed = process.arch === 'x64' && withoutNetwork();
  if (!sealed) {
    console.warn('agentboard is left out: it takes x64 Linux and a network namespace (`unshare` and `ip`).');
    return [];
  }
  const folder = fromRoot('node_modules/.cache/beckon-peer', PEER.version);
  const program = `${folder}/node_modules/${PEER.name}/bin/agentboard`;
  const install = [
    'install',
    '--prefix',
    folder,
    '--ignore-scripts',
    '--no-package-lock',
    `${PEER.name}@${PEER.version}`,
  ];
  if (!existsSync(program) && !attempt('npm', install)) fail('agentboard could not be installed.');
  process.env.BECKON_BENCH_PEER = program;
  return sealed;
}
