import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { execa } from 'execa';
import { NOT_FOUND, type Ran, type RunOptions } from './machine.ts';

const USUAL_TIMEOUT_MS = 120_000;
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

/** Runs a program of this machine, without a shell. */
export async function runHere(
  [program = '', ...args]: readonly string[],
  { env, input = '', output, timeoutMs = USUAL_TIMEOUT_MS, signal }: RunOptions,
): Promise<Ran> {
  const child = execa(program, args, {
    env,
    extendEnv: false,
    cwd: existsSync(homedir()) ? homedir() : '/',
    input,
    reject: false,
    timeout: timeoutMs,
    cancelSignal: signal,
    maxBuffer: MAX_OUTPUT_BYTES,
    buffer: { stdout: !output },
  });
  if (output) child.stdout.pipe(output);
  const { exitCode, stdout = '', stderr = '', code, shortMessage, isMaxBuffer } = await child;
  if (code === 'ENOENT') return { exitCode: NOT_FOUND, stdout: '', stderr: `${program} was not found.` };
  if (exitCode === undefined || isMaxBuffer) throw new Error(shortMessage);
  return { exitCode, stdout: String(stdout), stderr: String(stderr) };
}
