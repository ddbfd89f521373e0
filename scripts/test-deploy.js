import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { installFromCondaForge } from './lib/conda.js';
import { attempt, fail, fromRoot, run, TO_STDERR } from './lib/project.js';
import { buildIfChanged, installDependencies, requireNode } from './lib/setup.js';
import { ensureProgram, findChromium, findProgram } from './lib/system-packages.js';

const TOOLS = fromRoot('dist/deploy-tools');

requireNode();
const basics = [ensureProgram('tmux'), ensureProgram('openssl'), ensureProgram('chromium', findChromium)];
if (!basics.every(Boolean)) fail('These tests run on real tmux, OpenSSL and Chromium.');
installDependencies();
buildIfChanged();

const folders = ['usr/bin', 'usr/sbin', 'traefik/bin', 'ttyd/bin'].map((folder) => join(TOOLS, folder));
process.env.PATH = [process.env.PATH, '/usr/sbin', ...folders].join(delimiter);
for (const name of ['caddy', 'nginx']) if (!findProgram(name)) unpackFromDebian(name);
for (const name of ['traefik', 'ttyd'])
  if (!findProgram(name)) installFromCondaForge(name, join(TOOLS, name));

const args = ['run', '--project', 'deploy', ...process.argv.slice(2)];
process.exit(attempt(fromRoot('node_modules/.bin/vitest'), args) ? 0 : 1);

/** Installing the package would start a web server on port 80, now and at every boot. */
function unpackFromDebian(name) {
  if (!findProgram('apt-get')) fail(`${name} is missing. Install it with your system's package manager.`);
  const downloads = join(TOOLS, 'downloads');
  mkdirSync(downloads, { recursive: true });
  const options = { ...TO_STDERR, cwd: downloads };
  if (!attempt('apt-get', ['download', name], options)) {
    run('apt-get', ['update'], options);
    run('apt-get', ['download', name], options);
  }
  for (const file of readdirSync(downloads)) run('dpkg-deb', ['--extract', file, TOOLS], options);
  rmSync(downloads, { recursive: true });
  if (!findProgram(name)) fail(`This system's package "${name}" holds no program. Install ${name} by hand.`);
}
