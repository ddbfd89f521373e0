import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

/**
 * Runs its arguments, and ends them and their children once its input closes, as that does however the relay ends.
 * They get a few seconds after the first signal, in which OpenTofu writes its state.
 */
const TETHER = `
exec 3<&0
(trap '' TERM; read _ <&3; kill -TERM 0; sleep 3; kill -KILL 0) >/dev/null 2>&1 &
exec "$@" </dev/null 3<&-
`;

interface Options {
  readonly env: NodeJS.ProcessEnv;
  readonly cwd?: string;
  readonly signal: AbortSignal;
  readonly onLine: (line: string, stream: 'stdout' | 'stderr') => void;
}

/** Runs a long command that must not outlive the relay. Gives its exit status, which is 127 if it is missing. */
export function runTethered(
  command: readonly string[],
  { env, cwd, signal, onLine }: Options,
): Promise<number> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = spawn('/bin/sh', ['-c', TETHER, 'sh', ...command], { env, cwd, detached: true });
    const letGo = (): void => void child.stdin.destroy();
    signal.addEventListener('abort', letGo);
    for (const stream of ['stdout', 'stderr'] as const)
      createInterface({ input: child[stream] }).on('line', (line) => onLine(line, stream));
    child.on('error', reject).on('exit', letGo);
    child.on('close', (status) => {
      signal.removeEventListener('abort', letGo);
      resolve(status ?? 1);
    });
  });
}
