import type { Observation } from '../reading.ts';
import { isShellCommand } from '../shapes/shell-prompt.ts';

/**
 * How sure it is that a program waits for keys.
 * reads: it is blocked on its terminal. raw: it set the terminal up for keys, as editors and `ssh` do
 * whether or not they ask. deaf: it is in line mode and busy elsewhere.
 */
export type Listening = 'reads' | 'raw' | 'unknown' | 'deaf';

const REMOTE = /^(?:ssh|mosh(?:-client)?|et|docker|podman|kubectl|lxc|incus|sudo|su|script|screen|tmux)$/;

export function listeningOf({ tty }: Observation): Listening {
  if (tty.canonical === false && !(tty.echo && tty.input === 'read')) return 'raw';
  if (tty.input === 'read') return 'reads';
  return tty.input === 'none' ? 'deaf' : 'unknown';
}

/** A shell with its line editor on: mostly at its prompt, though a `read -e` typed there looks the same. */
export function isEditingShell({ command, script, tty, screen }: Observation): boolean {
  // A shell that only started the program, as `sh -c` does, still gives the pane its name.
  if (screen.alternate || !screen.cursor.visible) return false;
  return isShellCommand(command) && script === undefined && tty.canonical === false && tty.echo === false;
}

/** Whether a line that starts with a bare sign is rather a shell's prompt than a cue to answer. */
export function isShellSign(observation: Observation, line: string): boolean {
  return isEditingShell(observation) || (isRemote(observation) && /^[❯›»]/.test(line));
}

/** Whether the program only carries keys to another terminal. */
export function isRemote({ command }: Pick<Observation, 'command'>): boolean {
  return REMOTE.test(command);
}
