import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { attempt, TO_STDERR } from './project.js';

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const CHROMIUM_ON_MACOS = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];
const FIREFOX_NAMES = ['firefox-esr', 'firefox'];

/** Each system's package manager, and the commands that install a package with it. */
const MANAGERS = {
  'apt-get': (name) => ['apt-get update', `apt-get install -y --no-install-recommends ${name}`],
  dnf: (name) => [`dnf install -y ${name}`],
  pacman: (name) => [`pacman -S --needed --noconfirm ${name}`],
  zypper: (name) => [`zypper --non-interactive install ${name}`],
  apk: (name) => [`apk add ${name}`],
  brew: (name) => [name === 'chromium' ? 'brew install --cask google-chrome' : `brew install ${name}`],
};

export function findProgram(name) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

export function findChromium() {
  return (
    process.env.CHROME_PATH ||
    CHROMIUM_NAMES.map(findProgram).find(Boolean) ||
    CHROMIUM_ON_MACOS.find(isProgram)
  );
}

export function findFirefox() {
  return process.env.FIREFOX_PATH || FIREFOX_NAMES.map(findProgram).find(Boolean);
}

/**
 * Gives the program's path. One that is missing is installed from the system's packages, where that needs no
 * password. Otherwise this prints the line that installs it, and gives undefined.
 */
export function ensureProgram(name, find = () => findProgram(name)) {
  if (find()) return find();
  const manager = Object.keys(MANAGERS).find(findProgram);
  if (!manager) {
    console.error(`${name} is missing. Install it with your system's package manager.`);
    return undefined;
  }

  const needsSudo = manager !== 'brew' && process.getuid() !== 0;
  const commands = MANAGERS[manager](name).map((command) => (needsSudo ? `sudo ${command}` : command));
  const line = commands.join(' && ');
  if (!needsSudo || attempt('sudo', ['-n', 'true'], { stdio: 'ignore' })) {
    console.error(`${name} is missing, so it is being installed with: ${line}`);
    attempt('sh', ['-c', line], { ...TO_STDERR, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  }
  if (!find()) console.error(`${name} is missing. Install it with:\n\n  ${line}\n`);
  return find();
}

function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
