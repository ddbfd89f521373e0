import { setTimeout as sleep } from 'node:timers/promises';
import type { FarShell } from '../../core.ts';
import type { Position, Recording } from '../source.ts';
import type { PanePipe, PipeEvents } from '../tmux/host.ts';
import { OVERFLOWED } from '../tmux/spool-reader.ts';
import type { Connection } from './connection.ts';
import type { FarSpool } from './far-spool.ts';
import { BLOCK_BYTES, TURN_BLOCKS } from './scripts.ts';

const TURN_BYTES = TURN_BLOCKS * BLOCK_BYTES;
/** Each read is a process on the far side. Output that trickles is read no more often than this. */
const READ_EVERY_MS = 15;
/** How long a writer gets to pass on its last bytes, once tmux has closed its pipe. */
const WRITER_EXIT_TRIES = 20;
const WRITER_POLL_MS = 50;
/** More than a whole spool takes. */
const MAX_LAST_TURNS = 1000;
const WIPED_BYTES = 16;

/** Follows a spool on the far side: asks for what comes after its position, whenever the writer rings. */
export class FarPipe implements PanePipe {
  readonly #shell: FarShell;
  readonly #recording: Recording;
  #segment: number;
  #offset: number;
  #wiped: { segment: number; offset: number };
  /** As of the last read. */
  #segments: number[] = [];
  #events: PipeEvents | undefined;
  #reading: Promise<void> | undefined;
  #nextReading: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #readAt = 0;
  #isBehind = false;
  #hasBegun = false;
  #hasLeft = false;

  private constructor(
    readonly spool: FarSpool,
    shell: FarShell,
    from: Position,
    recording: Recording,
  ) {
    this.#shell = shell;
    this.#recording = recording;
    this.#segment = from.segment;
    this.#offset = from.offset;
    this.#wiped = { segment: from.segment, offset: 0 };
  }

  static resume(spool: FarSpool, { quick }: Connection, recording: Recording): FarPipe | undefined {
    const { position } = recording;
    return position?.stream === spool.name ? new FarPipe(spool, quick, position, recording) : undefined;
  }

  follow(events: PipeEvents): void {
    this.#events = events;
    this.spool.onOutput = () => this.#readSoon();
    this.#readSoon();
  }

  drain(): boolean {
    return !this.#isBehind;
  }

  fetch(): Promise<void> {
    return this.#read({ isThorough: true });
  }

  /** Raw output is not redacted. The writer goes by its file's size, so that one is overwritten, not cut. */
  consumed({ stream, segment, offset }: Position): void {
    const { name } = this.spool;
    const from = this.#wiped.segment === segment ? this.#wiped.offset : 0;
    const done = this.#segments.filter((number) => number < segment);
    if (stream !== name || (from === offset && done.length === 0)) return;

    const firstBlock = Math.floor(from / BLOCK_BYTES);
    const lastBlock = Math.floor(offset / BLOCK_BYTES);
    const firstByte = Math.max(lastBlock * BLOCK_BYTES, from);
    const script = [
      ...(done.length > 0 ? [`rm -f ${done.map((number) => `${name}/${number}`).join(' ')}`] : []),
      `wipe ${name}/${segment} ${BLOCK_BYTES} ${firstBlock} ${lastBlock - firstBlock}`,
      `wipe ${name}/${segment} 1 ${firstByte} ${offset - firstByte}`,
    ];
    this.#shell.run(script.join('\n')).then(
      () => {
        this.#wiped = { segment, offset };
      },
      // The next one covers this too.
      () => {},
    );
  }

  async finish(): Promise<void> {
    for (let tries = 0; tries < WRITER_EXIT_TRIES && !this.spool.hasWriterEnded; tries++) {
      if (tries > 0) await sleep(WRITER_POLL_MS);
      await this.fetch();
    }
    let turns = 0;
    do await this.fetch();
    while (this.#isBehind && ++turns < MAX_LAST_TURNS);
    if (this.#isBehind) this.#recording.gap(OVERFLOWED);
    this.#recording.store();
    this.leave();
    this.spool.remove();
  }

  leave(): void {
    this.#stop();
    this.spool.leave();
  }

  #stop(): void {
    this.#hasLeft = true;
    this.#isBehind = false;
    clearTimeout(this.#timer);
  }

  #readSoon(): void {
    if (this.#timer || this.#hasLeft) return;
    const waitMs = this.#isBehind ? 0 : this.#readAt + READ_EVERY_MS - performance.now();
    this.#timer = setTimeout(
      () => {
        this.#timer = undefined;
        this.#read({ isThorough: false }).catch((error: unknown) => this.#events?.failed(error));
      },
      Math.max(waitMs, 0),
    );
  }

  /** One at a time, since each starts where the last one ended. A thorough one waits for a writer that rests. */
  #read({ isThorough }: { isThorough: boolean }): Promise<void> {
    if (this.#reading) {
      const readAgain = (): Promise<void> => {
        this.#nextReading = undefined;
        return this.#read({ isThorough: true });
      };
      this.#nextReading ??= this.#reading.then(readAgain, readAgain);
      return this.#nextReading;
    }
    this.#reading = this.#readTurn(isThorough).finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async #readTurn(isThorough: boolean): Promise<void> {
    if (this.#hasLeft) return;
    this.#readAt = performance.now();
    const block = Math.floor(this.#offset / BLOCK_BYTES);
    const script = `read_spool ${this.spool.name} ${this.#segment} ${block} ${isThorough ? 'thorough' : ''}`;
    const { output, exitCode } = await this.#shell.run(script);
    if (this.#hasLeft) return;

    const headEnd = output.indexOf('\n');
    const [state, ...files] = output.toString('latin1', 0, headEnd).split(' ', 100);
    const blocks = output.subarray(headEnd + 1, headEnd + 1 + TURN_BYTES);
    this.#segments = files.filter((file) => /^\d{1,9}$/.test(file)).map(Number);
    this.#isBehind = blocks.length === TURN_BYTES;
    this.#take(blocks.subarray(this.#offset % BLOCK_BYTES));
    // The files were listed before this one was read, so it was complete if there is a later one.
    if (!this.#isBehind && !this.#hasLeft) this.#moveOn({ wasRead: exitCode === 0 });

    const hadEnded = this.spool.hasWriterEnded;
    this.spool.heard(state);
    if (this.spool.hasWriterEnded && !hadEnded) this.#events?.ended();
    if (this.#isBehind && this.#events) this.#readSoon();
  }

  #take(bytes: Buffer): void {
    if (bytes.length === 0) return;
    const isFirst = !this.#hasBegun;
    this.#hasBegun = true;
    // Someone has already stored and wiped it: the database is older than the spool. The pane is piped anew.
    if (isFirst && bytes.subarray(0, WIPED_BYTES).every((byte) => byte === 0)) {
      this.spool.heard('died');
      this.#stop();
      return;
    }
    this.#offset += bytes.length;
    this.#events?.stirred();
    this.#recording.output(bytes, { stream: this.spool.name, segment: this.#segment, offset: this.#offset });
  }

  #moveOn({ wasRead }: { wasRead: boolean }): void {
    const next = Math.min(...this.#segments.filter((segment) => segment > this.#segment));
    if (!Number.isFinite(next)) return;
    if (!wasRead || next > this.#segment + 1) this.#recording.gap(OVERFLOWED);
    this.#segment = next;
    this.#offset = 0;
    this.#isBehind = true;
  }
}
