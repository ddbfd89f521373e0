import { buildExtension } from './lib/extension.js';
import { fail, fromRoot, root } from './lib/project.js';
import { buildIfChanged, installDependencies, requireNode } from './lib/setup.js';
import { ensureProgram, findChromium } from './lib/system-packages.js';

const PARTS = ['relay', 'app', 'dashboard', 'extension'];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
const unknown = chosen.find((part) => !PARTS.includes(part));
if (unknown) fail(`There is no benchmark "${unknown}". Choose from: ${PARTS.join(', ')}.`);

requireNode();
if (!ensureProgram('tmux')) process.exit(1);
if (chosen.some((part) => part !== 'relay') && !ensureProgram('chromium', findChromium)) process.exit(1);
installDependencies();
buildIfChanged();
if (chosen.includes('extension')) buildExtension();

const { runnerImport } = await import('vite');
for (const part of chosen) await runnerImport(fromRoot(`e2e/bench/${part}.ts`), { root });
