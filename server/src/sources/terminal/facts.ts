import { uptime } from 'node:os';
import { isRunning } from '../is-running.ts';
import { repositoryName } from '../repository.ts';
import type { Ending, PaneFacts } from '../source.ts';
import type { Exit, Session } from './messages.ts';

export const TERMINAL_SOURCE = 'terminal';

/** Who started it or pressed a key this lately has seen the program end. */
const WATCHED_FOR_MS = 10_000;
const BOOT_TIME_ERROR_MS = 5000;

export function instanceOf({ pid, startedAt }: Session): string {
  return `${TERMINAL_SOURCE} ${pid} ${startedAt}`;
}

/** After a reboot the proxy's number may be another program's. */
export function isProxyRunning(instance: string): boolean {
  const [pid = 0, startedAt = 0] = instance.split(' ').slice(1).map(Number);
  const bootedAt = Date.now() - uptime() * 1000;
  return pid > 0 && startedAt > bootedAt - BOOT_TIME_ERROR_MS && isRunning(pid);
}

export function factsOf(session: Session): PaneFacts {
  const { pid, cwd, command, pty, deskTty, deskProgram } = session;
  return {
    instance: instanceOf(session),
    paneId: `${TERMINAL_SOURCE}:%${pid}`,
    session: repositoryName(cwd),
    window: command,
    windowIndex: 0,
    title: '',
    cwd,
    command,
    attach: null,
    pid: pty?.pid,
    desk: { kind: 'terminal', tty: deskTty, program: deskProgram, pid },
    cols: 80,
    rows: 24,
    dead: false,
    deskActiveAt: 0,
  };
}

export function endingOf({ exitCode, wasStopped, at, deskActiveAt }: Exit, { startedAt }: Session): Ending {
  if (wasStopped) return { exitCode, at };
  if (exitCode !== 0) return { exitCode, at, news: 'failed' };
  return {
    exitCode,
    at,
    news: at - Math.max(deskActiveAt, startedAt) < WATCHED_FOR_MS ? undefined : 'finished',
  };
}
