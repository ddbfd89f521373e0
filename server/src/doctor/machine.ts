import { once } from 'node:events';
import { createServer } from 'node:net';
import type { SourceStatus } from '@beckon/shared/protocol/pane';
import { execa } from 'execa';
import type { Settings } from '../config/settings.ts';
import { findManager, installedHome } from '../service/installed.ts';
import { failure, ok, skip, type Verdict, warning } from './finding.ts';

const OLDEST_NODE = '20.20';
const OLDEST_TESTED_TMUX = '3.3';

const isOlder = (version: string, than: string) => version.localeCompare(than, 'en', { numeric: true }) < 0;

export function checkNode(version = process.versions.node): Verdict {
  if (!isOlder(version, OLDEST_NODE)) return ok(`Node ${version}.`);
  return failure(`Node ${version} is too old.`, `Install Node ${OLDEST_NODE} or later.`);
}

export async function checkTmux(): Promise<Verdict> {
  const { failed, stdout } = await execa('tmux', ['-V'], { reject: false, timeout: 10_000, stdin: 'ignore' });
  if (failed)
    return failure('tmux is not on PATH, or does not run.', "Install it from your system's packages.");
  const version = /\d+\.\d+/.exec(stdout)?.[0];
  if (!version || !isOlder(version, OLDEST_TESTED_TMUX)) return ok(`${stdout}.`);
  return warning(`${stdout} is older than any that was tested.`, `Install ${OLDEST_TESTED_TMUX} or later.`);
}

/** As the relay sees it, whose PATH and sockets may not be this shell's. */
export function checkSource({ name, state, message, remote }: SourceStatus): Verdict {
  const server = name === 'local' ? 'the tmux server' : `the tmux server "${name}"`;
  if (state === 'connecting')
    return warning(`The relay is still connecting to "${name}".`, 'Ask again in a moment.');
  if (remote && message !== undefined) {
    const fix =
      "Its command must work for the relay's user, and ask nothing: try it with `tmux -V` after it.";
    return failure(`The relay cannot ${state === 'failing' ? 'watch' : 'reach'} "${name}": ${message}`, fix);
  }
  if (remote && state === 'no_server') {
    const fix = 'Start tmux there. If it runs, check the user that the command leads to, and `socket`.';
    return warning(`The relay reaches "${name}", and finds no tmux server there.`, fix);
  }
  if (state === 'failing') {
    const fix = message?.includes('did not answer')
      ? 'The server is stopped or hangs. `kill -CONT` with its process id lets a stopped one go on.'
      : "Give the relay the server's own tmux on PATH, and its user. Then restart or install it anew.";
    return failure(`The relay cannot watch ${server}: ${message}`, fix);
  }
  if (state !== 'no_server') return ok(`The relay watches ${server}.`);
  const fix = 'Start tmux. If it runs, give its socket to --tmux-socket: `tmux display -p "#{socket_path}"`.';
  return warning(`The relay does not find ${server}.`, fix);
}

/** For when no relay runs: whether one could. */
export async function checkFreePort({ host, port }: Settings): Promise<Verdict> {
  const server = createServer();
  try {
    await once(server.listen(port, host), 'listening');
    server.close();
    return ok(`Port ${port} on ${host} is free.`);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE') {
      const fix = `Stop the program that \`lsof -i :${port}\` names, or set another port.`;
      return failure(`Port ${port} is taken, and not by this state folder's relay.`, fix);
    }
    const fix = code === 'EACCES' ? 'Set a port above 1023.' : 'Set host to an address of this machine.';
    return failure(`Cannot listen on ${host}, port ${port}: ${message}`, fix);
  }
}

export async function checkService(home: string): Promise<Verdict> {
  const manager = findManager();
  try {
    if (installedHome(manager) !== home) return skip('None is installed for this state folder.');
    const { pid, startsByItself, detail } = await manager.state();
    if (!pid) {
      const fix = `See \`${manager.logCommand(home)}\`. If Node or Beckon has moved, install the service again.`;
      return failure(`The service is not running (${detail}).`, fix);
    }
    if (!startsByItself)
      return warning('It does not start by itself.', 'Run `beckon service install` again.');
    const advice = manager.logoutAdvice();
    return advice ? warning(advice.message, advice.fix) : ok('It runs, and outlives a logout.');
  } catch (error) {
    return warning((error as Error).message, 'Mend that, or look at the service by hand.');
  }
}
