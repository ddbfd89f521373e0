import { existsSync, rmSync } from 'node:fs';
import { fail, fromRoot, manifest, root, run, TO_STDERR } from './project.js';
import { unlessDone } from './stamps.js';

const MANIFESTS = [
  'package-lock.json',
  'package.json',
  ...manifest.workspaces.map((name) => `${name}/package.json`),
];
const SOURCES = [...MANIFESTS, 'tsconfig.json', 'scripts', 'shared', 'server', 'pwa'];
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
  unlessDone('node_modules/.beckon-stamp', MANIFESTS, () => {
    console.error('Installing the dependencies…');
    // Unlike `npm ci`, `npm install` keeps what is already right. Without saving, it leaves the lockfile alone.
    const command = existsSync(fromRoot('node_modules/.package-lock.json'))
      ? ['install', '--no-save']
      : ['ci'];
    npm(root, ...command, '--include=dev', '--include=optional');
  });
}

export function build(...flags) {
  run(process.execPath, [fromRoot('scripts/build.js'), ...flags], TO_STDERR);
}

export function buildIfChanged() {
  const isWhole = ['dist/server/main.js', 'dist/pwa/index.html'].every((file) => existsSync(fromRoot(file)));
  if (!isWhole) forgetBuild();
  unlessDone(BUILD_STAMP, SOURCES, () => {
    console.error('Building…');
    build();
  });
}

/** For whatever else writes to dist, which then no longer holds what the stamp says. */
export function forgetBuild() {
  rmSync(fromRoot(BUILD_STAMP), { force: true });
}
