import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// The scripts run before anything is installed, so what they share uses Node alone.

export const root = fileURLToPath(new URL('../..', import.meta.url));

export const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

export function fromRoot(...parts) {
  return join(root, ...parts);
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a program in the project's root, and gives whether it succeeded. */
export function attempt(program, args, options = {}) {
  return spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options }).status === 0;
}

export function run(program, args, options = {}) {
  if (!attempt(program, args, options)) fail(`Failed: ${[program, ...args].join(' ')}`);
}

/** For `run`: keeps standard output free for the caller, whose own may be read by a program. */
export const TO_STDERR = { stdio: ['ignore', 2, 2] };
