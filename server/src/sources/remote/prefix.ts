import { basename } from 'node:path';
import type { RemoteServer } from '../../core.ts';
import { shellWord } from '../tmux/quote.ts';

const SSH_OPTIONS = [
  // Nobody is there to give a password or to accept a host key.
  'BatchMode=yes',
  // What the user's configuration sets up for a session at the desk.
  'RequestTTY=no',
  'RemoteCommand=none',
  'ClearAllForwardings=yes',
  // So that ssh ends on a dead link even when the relay is no longer there to end it.
  'ServerAliveInterval=15',
].flatMap((option) => ['-o', option]);

const KEEPS_INPUT = ['-i', '--interactive', '--stdin'];

/** The variables by which each client finds its engine or cluster. */
const LOCATORS = new Map([
  ['docker', ['DOCKER_HOST', 'DOCKER_CONTEXT', 'DOCKER_CONFIG', 'DOCKER_TLS_VERIFY', 'DOCKER_CERT_PATH']],
  ['podman', ['CONTAINER_HOST', 'CONTAINER_CONNECTION', 'CONTAINER_SSHKEY']],
  ['kubectl', ['KUBECONFIG']],
]);
const PASSWORD_IN_URL = /(?<=:\/\/[^/:@]*):[^/]*(?=@)/;

function isSsh(word: string | undefined): boolean {
  return basename(word ?? '') === 'ssh';
}

/** The command that runs `words` behind a prefix, with no terminal and no questions. */
export function quietCommand(exec: readonly string[], words: readonly string[]): string[] {
  const [program = '', ...rest] = exec;
  return [program, ...(isSsh(program) ? SSH_OPTIONS : []), ...rest, ...quotedFor(exec, words)];
}

/** The command that runs `words` behind a prefix, on the caller's terminal. */
export function terminalCommand(exec: readonly string[], words: readonly string[]): string[] {
  const execAt = exec.indexOf('exec');
  const prefix = exec.flatMap((word, index) => {
    if (isProgramAt(exec, index) && isSsh(word)) return [word, '-t'];
    if (word === '-T' && exec.some(isSsh)) return [];
    return execAt >= 0 && index > execAt && KEEPS_INPUT.includes(word) ? ['-it'] : [word];
  });
  return [...prefix, ...quotedFor(exec, words)];
}

/** Without -u, a container that has no locale shows underscores for all that is not ASCII. */
export function attachCommand({ exec, socket }: RemoteServer, paneId: string): string[] {
  const server = socket === undefined ? [] : ['-S', socket];
  return terminalCommand(exec, ['tmux', '-u', ...server, 'attach', '-t', paneId]);
}

/** A command as a line for a fresh login, which lacks the relay's `env`. Every paired device sees it. */
export function loginLine(command: readonly string[], env: NodeJS.ProcessEnv): string {
  const settings = (LOCATORS.get(basename(command[0] ?? '')) ?? []).flatMap((name) =>
    env[name] ? `${name}=${env[name].replace(PASSWORD_IN_URL, '')}` : [],
  );
  return [...(settings.length > 0 ? ['env', ...settings] : []), ...command].map(shellWord).join(' ');
}

/** Each ssh hands its arguments to a shell, which parses them again. */
function quotedFor(exec: readonly string[], words: readonly string[]): readonly string[] {
  const hops = exec.filter((word, index) => isProgramAt(exec, index) && isSsh(word));
  return hops.reduce((quoted) => quoted.map(shellWord), words);
}

/** A host or a container may be named ssh too, but it ends the prefix. */
function isProgramAt(exec: readonly string[], index: number): boolean {
  return index < exec.length - 1;
}
