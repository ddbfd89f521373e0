import { randomUUID } from 'node:crypto';
import type { TextShell } from '../shell.ts';
import { DIVIDER } from '../tmux/tmux.ts';
import type { Connection } from './connection.ts';

/** More than any capture has. Each line costs far more memory than its one byte. */
const MAX_LINES = 50_000;
/** Less than it takes to give a link up: what a stalled one delivers after that is too late. */
const FRESH_MS = 8000;
const TOO_LATE = 75;

/** Runs tmux over one of a connection's links. */
export function tmuxShell(connection: Connection, link: 'quick' | 'slow'): TextShell {
  // The far side sees the commands, and must not learn the divider of this machine's panes.
  const divider = randomUUID();
  return {
    async run(script, { perishable = false } = {}) {
      const own = `{ ${script.replaceAll(DIVIDER, divider)}\n} 2>&1`;
      const deadline = Math.floor((Date.now() + connection.clockAheadMs + FRESH_MS) / 1000);
      const inTime = `if [ "$(date +%s)" -lt ${deadline} ]; then ${own}; else (exit ${TOO_LATE}); fi`;
      const { output, exitCode } = await connection[link].run(perishable ? inTime : own);
      if (perishable && exitCode === TOO_LATE) {
        // Or else its clock was set forward.
        await connection.readClock().catch(() => {});
        return { output: '', exitCode: 0 };
      }
      const text = output.toString();
      if (text.split('\n', MAX_LINES).length === MAX_LINES) throw new Error('tmux printed too much');
      return { output: text.replaceAll(divider, DIVIDER), exitCode };
    },
    close() {},
  };
}
