import { shellWord } from '../sources/tmux/quote.ts';
import { type Result, runProgram } from './programs.ts';

export interface TmuxPlace {
  readonly socket: string | undefined;
  readonly pane: string;
}

export interface TmuxClient {
  readonly pid: number;
  readonly tty: string;
}

/** Shows the pane in the client that was used last, and gives that. Undefined if none is attached. */
export async function selectPane(
  { socket, pane }: TmuxPlace,
  env: NodeJS.ProcessEnv,
): Promise<TmuxClient | undefined> {
  // The client of a terminal in a browser has this flag, and is not at the desk.
  const format = '#{?#{m:*ignore-size*,#{client_flags}},,#{client_activity} #{client_pid} #{client_tty}}';
  const { output } = await tmux(socket, ['list-clients', '-F', format], env);
  // A client without a terminal is a program's, and not a person's.
  const [latest] = [...output.matchAll(/^(\d+) (\d+) (\/dev\/.+)$/gm)]
    .map(([, activeAt, pid, tty = '']) => ({ activeAt: Number(activeAt), pid: Number(pid), tty }))
    .sort((one, other) => other.activeAt - one.activeAt);
  if (!latest) return undefined;
  // -E leaves the session's environment as it is, and -Z its zoom.
  const { failed } = await tmux(socket, ['switch-client', '-E', '-Z', '-c', latest.tty, '-t', pane], env);
  return failed ? undefined : latest;
}

/** For `beckon run` inside tmux, which knows only the device of its pane. */
export async function findPane(
  tty: string,
  sockets: readonly (string | undefined)[],
  env: NodeJS.ProcessEnv,
): Promise<TmuxPlace | undefined> {
  const places = sockets.map(async (socket) => {
    const { output } = await tmux(socket, ['list-panes', '-a', '-F', '#{pane_tty} #{pane_id}'], env);
    const row = output.split('\n').find((line) => line.startsWith(`${tty} `));
    return row === undefined ? [] : [{ socket, pane: row.slice(tty.length + 1) }];
  });
  return (await Promise.all(places)).flat()[0];
}

export function attachCommand({ socket, pane }: TmuxPlace): string {
  return ['tmux', ...serverFlags(socket), 'attach', '-t', pane].map(shellWord).join(' ');
}

function serverFlags(socket: string | undefined): string[] {
  return socket === undefined ? [] : ['-S', socket];
}

function tmux(socket: string | undefined, command: string[], env: NodeJS.ProcessEnv): Promise<Result> {
  return runProgram('tmux', [...serverFlags(socket), ...command], env);
}
