import { buildExtension } from './lib/extension.js';
import { attempt, fail, fromRoot } from './lib/project.js';
import { buildIfChanged, installDependencies, requireNode } from './lib/setup.js';
import { ensureProgram, findFirefox, findProgram } from './lib/system-packages.js';

requireNode();
if (process.platform !== 'linux')
  fail('These tests drive WebKitGTK on a virtual X display, so they need Linux.');

// The packages go by their names in Debian.
const programs = [
  ensureProgram('tmux'),
  ensureProgram('firefox-esr', findFirefox),
  ensureProgram('webkit2gtk-driver', () => findProgram('WebKitWebDriver')),
  ensureProgram('xvfb', () => findProgram('Xvfb')),
];
if (!programs.every(Boolean)) fail('These tests run on real tmux, Firefox, WebKitWebDriver and Xvfb.');
installDependencies();
buildIfChanged();
buildExtension();

const args = ['run', '--project', 'browsers', ...process.argv.slice(2)];
process.exit(attempt(fromRoot('node_modules/.bin/vitest'), args) ? 0 : 1);
