import type { Desk } from './desk.ts';
import { isFromPerson } from './desk-keys.ts';
import type { Launch, Outcome } from './job.ts';
import { PtyJob } from './pty-job.ts';
import { Reporter } from './reporter.ts';

const FORWARDED = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR1', 'SIGUSR2', 'SIGTSTP'] as const;
/** Long enough for a program to see each of the two sizes. */
const REDRAW_MS = 150;

/** Runs a program between the user's terminal, which has been taken, and one of its own. */
export function runOnTerminal(launch: Launch, desk: Desk, exit: (outcome: Outcome) => void): void {
  const { stdin, stdout } = process;

  const job = new PtyJob(launch.command, desk.size, desk.modes, {
    output(bytes) {
      stdout.write(bytes);
      reporter.output(bytes);
      desk.noteUndo(reporter.modes.undo);
    },
    drained: () => stdin.resume(),
    stopped: suspend,
    ended(outcome) {
      stdin.destroy();
      // One that exits may mean to leave a mode on, as `tput civis` does.
      if (outcome.exitCode !== 0) stdout.write(reporter.modes.undo);
      desk.giveBack();
      void reporter.end(outcome).then(() => exit(outcome));
    },
  });
  const reporter = new Reporter(launch, desk.size, {
    pty: job.terminal,
    deskTty: desk.tty,
    controls: {
      command: () => job.command,
      type(bytes) {
        if (job.isInputWaiting) return false;
        job.write(bytes);
        return true;
      },
      redraw() {
        job.resize({ ...desk.size, cols: Math.max(desk.size.cols - 1, 1) });
        setTimeout(() => job.resize(desk.size), REDRAW_MS);
      },
    },
  });

  function resize(): void {
    const { size } = desk;
    job.resize(size);
    reporter.resize(size);
  }

  function forward(signal: NodeJS.Signals): void {
    job.signal(signal);
  }

  /** Stops this process as the program was stopped, so that the user's shell has its job. */
  function suspend(): void {
    reporter.stepOut();
    desk.giveBack();
    process.off('SIGTSTP', forward);
    process.kill(0, 'SIGTSTP');
    // After `bg` this stops again, until `fg`.
    desk.take();
    desk.keep();
    process.on('SIGTSTP', forward);
    resize();
    job.resume();
    reporter.join();
  }

  stdin.on('data', (bytes: Buffer) => {
    job.write(bytes);
    if (job.isInputWaiting) stdin.pause();
    if (isFromPerson(bytes)) reporter.keyPressed();
  });
  stdin.on('end', () => job.hangUp()).on('error', () => job.hangUp());
  stdout.on('error', () => job.hangUp());
  process.on('SIGWINCH', resize);
  for (const signal of FORWARDED) process.on(signal, forward);
  process.on('exit', () => desk.giveBack());
  desk.keep();
  reporter.join();
}
