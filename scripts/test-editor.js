import { delimiter, join } from 'node:path';
import { installFromCondaForge } from './lib/conda.js';
import { withoutNetwork } from './lib/no-network.js';
import { attempt, fail, fromRoot } from './lib/project.js';
import { buildIfChanged, installDependencies, requireNode } from './lib/setup.js';
import { ensureProgram, findChromium, findProgram } from './lib/system-packages.js';

const TOOLS = fromRoot('dist/editor-tools');

requireNode();
if (!ensureProgram('tmux') || !ensureProgram('chromium', findChromium))
  fail('These tests run on real tmux and Chromium.');
installDependencies();
buildIfChanged();

process.env.PATH += delimiter + join(TOOLS, 'bin');
if (!findProgram('code-server')) installFromCondaForge('code-server', TOOLS);

const vitest = [fromRoot('node_modules/.bin/vitest'), 'run', '--project', 'editor', ...process.argv.slice(2)];
const [program, ...args] = [...(withoutNetwork() ?? []), ...vitest];
process.exit(attempt(program, args) ? 0 : 1);
