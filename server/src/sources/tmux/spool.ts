import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest } from '../../terminal/steady.ts';
import { isRunning } from '../is-running.ts';
import type { PaneSpool, WriterState } from './host.ts';
import { shellWord } from './quote.ts';

/*
 * A spool is a folder into which tmux pipes one pane's raw output, as files numbered from 0. The writer
 * needs no relay, and keeps the folder bounded by deleting its own oldest files. It finishes a file before
 * it makes the next, so a file is complete exactly when the next one exists. Beside them stand `owner`
 * (whose output it is) and `pid`, which the writer removes when tmux closes the pipe.
 */

/** A file may overshoot by the 2 MiB of one `dd`. In all the spool holds at least what a log does. */
export const SEGMENT_BYTES = 4 * 1024 * 1024;
const SEGMENTS_KEPT = 16;

// `dd` passes on each small write at once, which `head` does not, and returns so that the size can be checked.
const WRITER = `umask 077; cd "$1" || exit; echo $$ >pid; n=0; size=0; exec >>0
while dd bs=16384 count=128; do
  now=$(wc -c <$n) || exit; [ $now -gt $size ] || exec rm -f pid; size=$now
  if [ $size -ge ${SEGMENT_BYTES} ]; then n=$((n+1)); size=0; exec >>$n; rm -f ./$((n-${SEGMENTS_KEPT})); fi
done`;

export interface SpoolOwner {
  readonly source: string;
  readonly socket: string | undefined;
  readonly instance: string;
}

/** Stands in each writer's command line, where `ps` might garble the path itself. */
export function signOf(root: string): string {
  return `of-${digest(root)}`;
}

/** For `pipe-pane`, which passes its command through strftime and formats before the shell gets it. */
export function writerCommand(script: string, ...words: string[]): string {
  const command = `exec sh -c ${[script, 'beckon-spool', ...words].map(shellWord).join(' ')}`;
  return command.replace(/[%#]/g, '$&$&');
}

export class Spool implements PaneSpool {
  readonly folder: string;
  hasBeenSeenRunning = false;
  #writer: number | undefined;

  private constructor(
    root: string,
    readonly name: string,
    readonly owner: SpoolOwner,
  ) {
    this.folder = join(root, name);
  }

  static create(root: string, owner: SpoolOwner): Spool {
    const spool = new Spool(root, randomUUID(), owner);
    mkdirSync(spool.folder, { recursive: true, mode: 0o700 });
    try {
      writeFileSync(join(spool.folder, 'owner'), JSON.stringify(owner), { mode: 0o600 });
    } catch (error) {
      // On a full disk this is tried every few seconds.
      spool.remove();
      throw error;
    }
    return spool;
  }

  /** The spools that earlier runs left. */
  static findAll(root: string): Spool[] {
    mkdirSync(root, { recursive: true, mode: 0o700 });
    return readdirSync(root).flatMap((name) => {
      try {
        return [new Spool(root, name, JSON.parse(readFileSync(join(root, name, 'owner'), 'utf8')))];
      } catch {
        // The relay died as it made this one, before any pipe.
        rmSync(join(root, name), { recursive: true, force: true });
        return [];
      }
    });
  }

  get paneKey(): string {
    return this.owner.instance;
  }

  get pipeCommand(): string {
    return writerCommand(WRITER, this.folder, signOf(dirname(this.folder)), this.paneKey);
  }

  writerState(): WriterState {
    if (this.#writer !== undefined && isRunning(this.#writer)) return 'running';
    const hasBegun = this.#writer !== undefined || this.segments().length > 0;
    const pid = this.#readPid();
    if (pid === undefined) return hasBegun ? 'closed' : 'starting';
    this.#writer = pid;
    if (!isRunning(pid)) return 'died';
    this.hasBeenSeenRunning = true;
    return 'running';
  }

  /** Unlike `writerState`, this does not take a writer that nobody has reaped yet for a live one. */
  hasWriterEnded(): boolean {
    this.#writer = undefined;
    const state = this.writerState();
    return state === 'closed' || state === 'died';
  }

  segments(): number[] {
    try {
      return readdirSync(this.folder).map(Number).filter(Number.isInteger);
    } catch {
      return [];
    }
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  #readPid(): number | undefined {
    try {
      return Number(readFileSync(join(this.folder, 'pid'), 'utf8')) || undefined;
    } catch {
      return undefined;
    }
  }
}
