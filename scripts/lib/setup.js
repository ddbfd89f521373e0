import { existsSync, rmSync } from 'node:fs';
import { alone } from './alone.js';
import { fail, fromRoot, manifest, root, run, TO_STDERR } from './project.js';
import { isDone, unlessDone } from './stamps.js';

const MANIFESTS = [
  'package-lock.json',
  'package.json',
  ...manifest.workspaces.map((name) => `${name}/package.json`),
];
const SOURCES = [...MANIFESTS, 'tsconfig.json', 'scripts', 'shared', 'server', 'pwa', 'extension/editor'];
const INSTALL_STAMP = 'node_modules/.beckon-stamp';
const BUILD_STAMP = 'dist/.stamp';

export function requireNode() {
  const needed = manifest.engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(needed, 'en', { numeric: true }) < 0) {
    fail(`Beckon needs Node ${needed} or later, and this is ${process.versions.node}.`);
  }
}

/** Runs npm for the project in `folder`, also from inside an `npm install --global`. */
export function npm(folder, ...args) {
  const here = ['--global=false', '--location=project', '--prefix', folder];
  const quiet = ['--ignore-scripts', '--no-audit', '--no-fund', '--dry-run=false'];
  const cli = process.env.npm_execpath?.endsWith('npm-cli.js')
    ? [process.execPath, process.env.npm_execpath]
    : ['npm'];
  const [program, ...rest] = [...cli, ...args, ...here, ...quiet];
  run(program, rest, { ...TO_STDERR, cwd: folder });
}

export function installDependencies() {
  install(INSTALL_STAMP, []);
}

/** Leaves out Plasmo and the tests' packages, which are over half of the download. */
export function installForServing() {
  if (isDone(INSTALL_STAMP, MANIFESTS)) return;
  const workspaces = ['shared', 'server', 'pwa'].map((name) => `--workspace=${name}`);
  install(`${INSTALL_STAMP}-serving`, [...workspaces, '--include-workspace-root']);
}

function install(stamp, flags) {
  if (isDone(stamp, MANIFESTS)) return;
  const work = () => {
    console.error('Installing the dependencies…');
    // Unlike `npm ci`, `npm install` keeps what is already right. Without saving, it leaves the lockfile alone.
    const command = existsSync(fromRoot('node_modules/.package-lock.json'))
      ? ['install', '--no-save']
      : ['ci'];
    npm(root, ...command, ...flags, '--include=dev', '--include=optional');
  };
  alone('install', () => unlessDone(stamp, MANIFESTS, work));
}

export function build(...flags) {
  run(process.execPath, [fromRoot('scripts/build.js'), ...flags], TO_STDERR);
}

/** The relay, the app and the editor bridge. */
export function buildIfChanged() {
  const isWhole = ['dist/server/main.js', 'dist/pwa/index.html', 'dist/editor/beckon.vsix'].every((file) =>
    existsSync(fromRoot(file)),
  );
  if (!isWhole) forgetBuild();
  unlessDone(BUILD_STAMP, SOURCES, () => {
    console.error('Building…');
    build('server', 'pwa', 'editor');
  });
}

/** For whatever else writes to dist, which then no longer holds what the stamp says. */
export function forgetBuild() {
  rmSync(fromRoot(BUILD_STAMP), { force: true });
}
