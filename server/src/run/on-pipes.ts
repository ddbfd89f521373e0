import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, fstatSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { isInWatchedTmux } from '../shim/watched-sockets.ts';
import { type Launch, type Outcome, signalled } from './job.ts';
import { Reporter } from './reporter.ts';

/** Nothing wraps at a pipe's edge, so this only shapes the live screen. */
const SIZE = { cols: 120, rows: 40 };
/** A process that the program left running may hold its output open for ever. */
const LINGER_MS = 100;

interface Tap {
  readonly writeEnd: number;
  readonly reader: Socket;
}

/** Runs a program whose input or output is no terminal. What it writes to a pipe or a file is copied to the relay. */
export async function runOnPipes(launch: Launch): Promise<Outcome> {
  const [program = '', ...words] = launch.command;
  const reporter = new Reporter(launch, SIZE, { deskTty: terminalToWatch(launch.home) });
  const tapInto = (stream: NodeJS.WriteStream): Tap | undefined => {
    const tap = stream.isTTY ? undefined : openTap();
    tap?.reader
      .on('data', (bytes: Buffer) => reporter.output(asOnTerminal(bytes)))
      .pipe(stream, { end: false });
    // The program then gets SIGPIPE, as it would have.
    stream.on('error', () => tap?.reader.destroy());
    return tap;
  };
  const output = tapInto(process.stdout);
  const errors = isSameFile(1, 2) ? output : tapInto(process.stderr);
  const taps = [...new Set([output, errors])].filter((tap) => tap !== undefined);

  const child = spawn(program, words, { stdio: [0, output?.writeEnd ?? 1, errors?.writeEnd ?? 2] });
  for (const { writeEnd } of taps) closeSync(writeEnd);
  for (const signal of ['SIGHUP', 'SIGTERM', 'SIGUSR1', 'SIGUSR2'] as const)
    process.on(signal, () => child.kill(signal));
  // A terminal sends these to the program itself.
  for (const signal of ['SIGINT', 'SIGQUIT'] as const)
    process.on(signal, () => hasTerminal() || child.kill(signal));
  reporter.join();

  const [exitCode, signal] = (await once(child, 'exit')) as [number, NodeJS.Signals | null];
  await Promise.all(taps.map(({ reader }) => drained(reader)));
  const outcome = signal ? signalled(signal) : { exitCode };
  await reporter.end(outcome);
  for (const stream of [process.stdout, process.stderr])
    await new Promise((flushed) => stream.write('', flushed));
  return outcome;
}

/** The program may still ask on the terminal that it reads from. In watched tmux the pane shows that. */
function terminalToWatch(home: string): string | undefined {
  if (!isatty(0) || isInWatchedTmux(home, process.env)) return undefined;
  const { status, stdout } = spawnSync('tty', { stdio: [0, 'pipe', 'ignore'], encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/** A real pipe: Node's own are sockets, on which a script's `>/dev/stderr` fails. Without one, nothing is copied. */
function openTap(): Tap | undefined {
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), 'beckon-'));
    const path = join(folder, 'pipe');
    execFileSync('mkfifo', [path], { stdio: 'ignore' });
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { writeEnd: openSync(path, constants.O_WRONLY), reader: new Socket({ fd, writable: false }) };
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

async function drained(reader: Socket): Promise<void> {
  const closed = once(reader, 'close').catch(() => {});
  for (let read = -1; !reader.destroyed && (read !== reader.bytesRead || reader.isPaused()); ) {
    read = reader.bytesRead;
    await Promise.race([closed, sleep(LINGER_MS)]);
  }
}

function asOnTerminal(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString('latin1').replaceAll('\n', '\r\n'), 'latin1');
}

function isSameFile(one: number, other: number): boolean {
  const [first, second] = [fstatSync(one), fstatSync(other)];
  return first.dev === second.dev && first.ino === second.ino;
}

function hasTerminal(): boolean {
  return [0, 1, 2].some(isatty);
}
