import { type FSWatcher, watch } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Position, Recording } from '../source.ts';
import type { PanePipe, PaneSpool, PipeEvents } from './host.ts';
import { PANE_KEY } from './listing.ts';
import { allOf, equals, tmuxWord } from './quote.ts';
import type { Spool } from './spool.ts';
import { SpoolReader } from './spool-reader.ts';
import { type Command, type Tmux, TmuxError } from './tmux.ts';

/** How long a writer gets to pass on its last bytes, once tmux has closed its pipe. */
const WRITER_EXIT_MS = 1000;
const WRITER_POLL_MS = 10;

/** Follows a spool of this machine. */
export class Pipe implements PanePipe {
  readonly #reader: SpoolReader;
  readonly #recording: Recording;
  #watcher: FSWatcher | undefined;
  #events: PipeEvents | undefined;
  #continuing: NodeJS.Immediate | undefined;

  private constructor(
    readonly spool: Spool,
    from: Position,
    recording: Recording,
  ) {
    this.#reader = new SpoolReader(spool, from);
    this.#recording = recording;
  }

  static resume(spool: Spool, recording: Recording): Pipe | undefined {
    if (recording.position?.stream !== spool.name) return undefined;
    const pipe = new Pipe(spool, recording.position, recording);
    if (!pipe.#reader.isWipedAhead()) return pipe;
    pipe.leave();
    return undefined;
  }

  follow(events: PipeEvents): void {
    this.#events = events;
    try {
      this.#watcher = watch(this.spool.folder, (_, file) => {
        events.stirred();
        if (file !== 'pid') this.#readOn();
        else if (this.spool.hasWriterEnded()) events.ended();
      });
      this.#watcher.on('error', events.failed);
    } catch (error) {
      // The spool is still read whenever tmux lists activity.
      events.failed(error);
    }
    this.drain();
  }

  drain(): boolean {
    if (this.#continuing) return false;
    if (this.#reader.readTurn(this.#recording)) return true;
    this.#continuing = setImmediate(() => {
      this.#continuing = undefined;
      this.#readOn();
    });
    return false;
  }

  consumed(position: Position): void {
    if (position.stream === this.spool.name) this.#reader.wipeUpTo(position);
  }

  async finish(): Promise<void> {
    this.#stopFollowing();
    await writerExit(this.spool);
    while (!this.#reader.readTurn(this.#recording)) await nextTurn();
    this.#recording.store();
    this.leave();
    this.spool.remove();
  }

  leave(): void {
    this.#stopFollowing();
    this.#reader.close();
  }

  #readOn(): void {
    try {
      this.drain();
    } catch (error) {
      this.#events?.failed(error);
    }
  }

  #stopFollowing(): void {
    this.#watcher?.close();
    clearImmediate(this.#continuing);
    this.#continuing = undefined;
  }
}

/** A pane has one pipe, and a new one silently replaces it. So this opens none if there is one. */
export function openPipe(paneKey: string, spool: PaneSpool): Command {
  const isFree = equals('#{pane_pipe}#{pane_dead}', '00');
  return onPane(paneKey, [isFree], `pipe-pane -O -t ${paneIdOf(paneKey)} ${tmuxWord(spool.pipeCommand)}`);
}

/**
 * Closes the pane's pipe if it is this spool's, which it is while the writer lives. So it is just after the writer
 * was killed: tmux holds on to the pipe until the next output. Gives whether it was.
 */
export async function closePipe(tmux: Tmux, spool: PaneSpool): Promise<boolean> {
  await spool.refresh?.();
  const state = spool.writerState();
  const isOwn = state === 'running' || (state === 'died' && spool.hasBeenSeenRunning);
  return isOwn && closePipeOf(tmux, spool.paneKey);
}

export async function closePipeOf(tmux: Tmux, paneKey: string): Promise<boolean> {
  try {
    await tmux.run([onPane(paneKey, [], `pipe-pane -t ${paneIdOf(paneKey)}`)]);
    return true;
  } catch (error) {
    if (error instanceof TmuxError && error.kind !== 'other') return false;
    throw error;
  }
}

function onPane(paneKey: string, conditions: readonly string[], command: string): Command {
  return [
    'if-shell',
    '-F',
    '-t',
    paneIdOf(paneKey),
    allOf([equals(PANE_KEY, paneKey), ...conditions]),
    command,
  ];
}

function paneIdOf(paneKey: string): string {
  return paneKey.slice(paneKey.indexOf('%'));
}

async function writerExit(spool: Spool): Promise<void> {
  for (let waited = 0; waited < WRITER_EXIT_MS; waited += WRITER_POLL_MS) {
    if (spool.hasWriterEnded()) return;
    await sleep(WRITER_POLL_MS);
  }
}
