import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { isatty } from 'node:tty';
import { findHome } from '../config/home.ts';
import { Desk } from './desk.ts';
import type { Outcome } from './job.ts';
import { runOnTerminal } from './on-terminal.ts';
import { isRunnable } from './runnable.ts';

/** The others would have this process dump core, or are Node's own. The shell's `$?` is the same either way. */
const RAISED_AGAIN: readonly NodeJS.Signals[] = [
  'SIGHUP',
  'SIGINT',
  'SIGKILL',
  'SIGTERM',
  'SIGALRM',
  'SIGUSR2',
];
const NOT_FOUND = 127;
const NOT_RUNNABLE = 126;

/** `beckon run`: runs a program as if nothing stood between, and ends as it ends. */
export async function run(command: readonly string[], home = findHome()): Promise<void> {
  const [program = ''] = command;
  const places = program.includes('/') ? [program] : placesOnPath(program);
  if (!places.some(isRunnable)) {
    const isThere = program !== '' && places.some(existsSync);
    console.error(`beckon: ${JSON.stringify(program)} ${isThere ? 'cannot be run' : 'was not found'}.`);
    process.exit(isThere ? NOT_RUNNABLE : NOT_FOUND);
  }

  const desk = new Desk();
  if ([0, 1, 2].every(isatty) && desk.take()) runOnTerminal({ command, home }, desk, exitAs);
  else exitAs(await (await import('./on-pipes.ts')).runOnPipes({ command, home }));
}

function placesOnPath(program: string): string[] {
  return (process.env.PATH ?? '/usr/bin:/bin').split(delimiter).map((folder) => join(folder, program));
}

function exitAs({ exitCode, signal }: Outcome): void {
  if (signal && RAISED_AGAIN.includes(signal)) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exit(exitCode);
}
