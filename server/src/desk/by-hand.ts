import { userInfo } from 'node:os';
import { shellWord } from '../sources/tmux/quote.ts';

/** This user on this machine, as ssh names it. */
export function sshTarget(host: string): string {
  const name = host.replace(/^\[|\]$/g, '');
  try {
    return `${userInfo().username}@${name}`;
  } catch {
    // A container's user may have no name.
    return name;
  }
}

/** A command for this machine, as it is typed on the caller's. */
export function commandFrom(host: string | undefined, command: string): string {
  return host === undefined ? command : `ssh -t ${shellWord(sshTarget(host))} ${shellWord(command)}`;
}

/** A command that leads to a shell in the folder. */
export function shellIn(host: string | undefined, folder: string): string {
  const enter = `cd ${shellWord(folder)}`;
  return host === undefined ? enter : commandFrom(host, `${enter} && exec $SHELL -l`);
}
