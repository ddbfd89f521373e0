// npm runs this before it packs the project, which it also does to install it from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { manifest, root } from './lib/project.js';
import { build, installDependencies, npm } from './lib/setup.js';

// A plain install has just put the dependencies in place. A global one from git has not.
if (!existsSync(join(root, 'node_modules/vite'))) installDependencies();
build('--clean');
mendGlobalGitInstall();

/**
 * For `npm install --global GIT_URL`, npm links its temporary clone into the global folder, and later unpacks
 * through that link into a folder that it deletes. A real folder in its place survives.
 */
function mendGlobalGitInstall() {
  const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global_prefix: prefix = '' } = process.env;
  const installed = join(prefix, 'lib/node_modules', manifest.name);
  if (!isGitInstall || !existsSync(installed) || realpathSync(installed) !== realpathSync(root)) return;
  unlinkSync(installed);
  mkdirSync(installed);
  writeFileSync(join(installed, 'package.json'), JSON.stringify({ dependencies: manifest.dependencies }));
  npm(installed, 'install', '--no-package-lock');
}
