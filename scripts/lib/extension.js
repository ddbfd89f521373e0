import { spawn, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { alone } from './alone.js';
import { fromRoot, manifest } from './project.js';
import { filesIn, publish } from './publish.js';
import { installDependencies } from './setup.js';
import { isDone, unlessDone } from './stamps.js';

const BROWSERS = ['chrome', 'firefox'];
const STAMP = 'dist/.extension-stamp';
const SOURCES = [
  'package-lock.json',
  'package.json',
  'tsconfig.json',
  'scripts/lib/extension.js',
  'shared',
  ...['src', 'assets', 'package.json', 'tsconfig.json'].map((name) => `extension/${name}`),
];
/** What ends up in the bundles. Parcel does not collect their licences. */
const BUNDLED = [
  'lit',
  'lit-html',
  'lit-element',
  '@lit/reactive-element',
  'idb',
  'ansi_up',
  'eventsource-parser',
];

/** Builds dist/extension, unless it is up to date: a folder and a zip for each browser. */
export function buildExtension() {
  alone('build of the extension', () => {
    if (!isWhole()) rmSync(fromRoot(STAMP), { force: true });
    unlessDone(STAMP, SOURCES, () => {
      // A first `npm start` leaves Plasmo out.
      if (!existsSync(fromRoot('node_modules/.bin/plasmo'))) installDependencies();
      const staging = mkdtempSync(fromRoot('dist', '.extension-'));
      try {
        for (const browser of BROWSERS) buildFor(browser, staging);
        publish(staging, fromRoot('dist/extension'), { clean: true });
      } finally {
        rmSync(staging, { recursive: true, force: true });
      }
    });
  });
}

/** For `npm start`, which does not wait for it. */
export function buildExtensionMeanwhile() {
  if (isWhole() && isDone(STAMP, SOURCES)) return;
  console.error('The browser extension is being built in the background.');
  const child = spawn(process.execPath, [fromRoot('scripts/build.js'), 'extension'], { stdio: 'ignore' });
  setPriority(child.pid, constants.priority.PRIORITY_LOW);
  child.on('exit', (code) => {
    if (code) console.error('The browser extension could not be built. `npm run build` says why.');
  });
  child.unref();
}

function isWhole() {
  const files = BROWSERS.flatMap((browser) => [`${browser}/manifest.json`, `beckon-${browser}.zip`]);
  return files.every((file) => existsSync(fromRoot('dist/extension', file)));
}

function buildFor(browser, staging) {
  const plasmo = [
    '--require',
    fromRoot('scripts/lib/plasmo-offline.cjs'),
    fromRoot('node_modules/.bin/plasmo'),
  ];
  const env = { ...process.env, NODE_ENV: 'production', BECKON_VERSION: manifest.version };
  const options = { cwd: fromRoot('extension'), env, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [...plasmo, 'build', `--target=${browser}-mv3`],
    options,
  );
  if (status !== 0) throw new Error(`Plasmo failed for ${browser}:\n${stdout}${stderr}`);

  const folder = join(staging, browser);
  renameSync(fromRoot(`extension/build/${browser}-mv3-prod`), folder);
  writeFileSync(join(folder, 'licenses.md'), licences());
  const { zipSync } = createRequire(import.meta.url)('fflate');
  const files = filesIn(folder).map((name) => [name, readFileSync(join(folder, name))]);
  writeFileSync(join(staging, `beckon-${browser}.zip`), zipSync(Object.fromEntries(files), { level: 9 }));
}

function licences() {
  const textIn = (folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return readFileSync(join(folder, file), 'utf8').trim();
  };
  const others = BUNDLED.map((name) => `## ${name}\n\n${textIn(fromRoot('node_modules', name))}`);
  return `${['# Licences', `## beckon\n\n${textIn(fromRoot())}`, ...others].join('\n\n')}\n`;
}
