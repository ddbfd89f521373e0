import { constants } from 'node:os';
import { text } from 'node:stream/consumers';
import { ask, BeckonError, type Question } from '@beckon/shared/sdk/index';
import { warn } from '../cli/output.ts';
import { onStopSignal } from './stop-signal.ts';

/** Only "no" gives 1, so that no fault can pass for an answer. The time-out's is that of timeout(1). */
const EXIT_CODES = { no: 1, refused: 2, ended: 2, unreachable: 3, timeout: 124 };
const SECONDS_IN: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 };

interface AskFlags {
  readonly confirm?: boolean;
  readonly choice?: string[];
  readonly secret?: boolean;
  readonly context?: string;
  readonly timeout?: string;
  readonly title?: string;
}

/** Prints the answer alone on standard output. */
export async function askCommand(prompt: string, flags: AskFlags): Promise<void> {
  const stopping = new AbortController();
  try {
    const question = await questionOf(prompt, flags);
    onStopSignal((signal) => stopping.abort(signal));
    const session = { source: 'beckon ask', agent: 'script', title: flags.title };
    const answer = await ask({ ...question, signal: stopping.signal }, session);
    console.log('%s', typeof answer === 'string' ? answer : answer ? 'yes' : 'no');
    if (answer === false) process.exitCode = EXIT_CODES.no;
  } catch (error) {
    if (stopping.signal.aborted) return endBy(stopping.signal.reason);
    warn((error as Error).message);
    process.exitCode = EXIT_CODES[error instanceof BeckonError ? error.code : 'refused'];
  }
}

async function questionOf(
  prompt: string,
  { confirm, choice, secret, ...flags }: AskFlags,
): Promise<Question> {
  if (prompt.trim() === '') throw new Error('The question is empty.');
  const timeoutMs = flags.timeout === undefined ? undefined : readTimeout(flags.timeout);
  const context = flags.context === '-' ? await text(process.stdin) : flags.context;
  const common = { prompt, context, timeoutMs };
  if (choice) return { ...common, type: 'choice', options: choice };
  return confirm ? { ...common, type: 'confirm' } : { ...common, type: 'text', secret };
}

function readTimeout(given: string): number {
  const [, count, unit = ''] = /^(\d*\.?\d+) ?([smhd]?)$/.exec(given.trim()) ?? [];
  const seconds = Number(count) * (SECONDS_IN[unit] ?? 0);
  if (!(seconds > 0))
    throw new Error(`--timeout: expected a time above 0, such as 30, 10m or 2h, but got "${given}".`);
  return seconds * 1000;
}

/** A shell stops its script on Ctrl-C only if the command has died of the signal. */
function endBy(signal: NodeJS.Signals): void {
  process.exitCode = 128 + constants.signals[signal];
  process.kill(process.pid, signal);
}
