import { execa } from 'execa';

const TIMEOUT_MS = 45_000;

/** Stands in each file that `install` writes. A file without it is the user's own, and is left alone. */
export const MARK = 'Written by `beckon service install`, which replaces it.';

/** What the service runs. */
export interface Launch {
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>> & { readonly BECKON_HOME: string };
}

export interface ServiceState {
  /** Of the relay, while it runs. */
  readonly pid: number | undefined;
  readonly startsByItself: boolean;
  /** In the manager's own words. */
  readonly detail: string;
}

export interface Advice {
  readonly message: string;
  readonly fix: string;
}

/** systemd or launchd, for one user. */
export interface ServiceManager {
  readonly file: string;
  readonly restartCommand: string;
  render(launch: Launch): string;
  /** The state folder that a rendered file names. */
  homeIn(text: string): string | undefined;
  /** Throws if the manager cannot be reached. */
  state(): Promise<ServiceState>;
  /** Takes up the file as it is now, and starts the relay afresh. */
  start(home: string): Promise<void>;
  /** Stops the relay, and keeps it from starting again. */
  stop(): Promise<void>;
  /** For after the file has gone. */
  forget(): Promise<void>;
  logCommand(home: string): string;
  lastLogLines(home: string): Promise<string>;
  /** Nothing if the service outlives a logout. */
  logoutAdvice(): Advice | undefined;
}

/** Gives what the program printed. A failure names the command and its complaint. */
export async function control(program: string, ...args: string[]): Promise<string> {
  const result = await execa(program, args, { reject: false, timeout: TIMEOUT_MS, stdin: 'ignore' });
  if (!result.failed) return result.stdout;
  const cause = result.code === 'ENOENT' ? 'it is not installed' : result.stderr || result.shortMessage;
  throw new Error(`\`${[program, ...args].join(' ')}\` failed: ${cause}`);
}
