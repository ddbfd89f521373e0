import { execa } from 'execa';

/** Three of these in a row still end before a client gives up. */
const TIMEOUT_MS = 3500;

export interface Result {
  readonly output: string;
  readonly failed: boolean;
  /** The last line of its complaint. Empty if it is not installed. */
  readonly complaint: string;
}

/** Runs a program with no shell between, so that an argument is never read as a command. */
export async function runProgram(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<Result> {
  const options = { env, extendEnv: false, cwd: '/', stdin: 'ignore', reject: false } as const;
  const { stdout, stderr, failed, timedOut } = await execa(program, args, {
    ...options,
    timeout: TIMEOUT_MS,
  });
  const complaint = timedOut ? `${program} did not answer.` : (stderr?.trim().split('\n').at(-1) ?? '');
  return { output: stdout ?? '', failed, complaint: complaint.slice(0, 200) };
}
