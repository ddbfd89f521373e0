import { constants } from 'node:os';

export interface Launch {
  readonly command: readonly string[];
  /** The state folder. */
  readonly home: string;
}

export interface Outcome {
  readonly exitCode: number;
  /** Set if a signal ended it. `exitCode` is then 128 and its number, as in a shell. */
  readonly signal?: NodeJS.Signals;
}

export function signalled(signal: NodeJS.Signals): Outcome {
  return { exitCode: 128 + constants.signals[signal], signal };
}

export function signalNamed(number: number): NodeJS.Signals | undefined {
  const [name] = Object.entries(constants.signals).find(([, value]) => value === number) ?? [];
  return name as NodeJS.Signals | undefined;
}

/** Signals a process or, by a negative number, a group. It may have just ended. */
export function trySignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // Its end is on its way.
  }
}
