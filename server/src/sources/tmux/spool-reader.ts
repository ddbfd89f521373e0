import { closeSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Position, Recording } from '../source.ts';
import { SEGMENT_BYTES, type Spool } from './spool.ts';

/** One turn's work: a few milliseconds of parsing, so that a burst does not hold up the other panes. */
const TURN_BYTES = 32 * 1024;
const chunk = Buffer.allocUnsafe(TURN_BYTES);
const ZEROS = Buffer.alloc(64 * 1024);

export const OVERFLOWED =
  'Output came faster than it could be stored, or for too long while the relay was down.';

/** Reads a spool in order, and wipes what has been stored. */
export class SpoolReader {
  readonly #spool: Spool;
  #segment: number;
  #offset: number;
  #file: number | undefined;
  #wiped: { segment: number; offset: number };

  constructor(spool: Spool, { segment, offset }: Position) {
    this.#spool = spool;
    this.#segment = segment;
    this.#offset = offset;
    this.#wiped = { segment: Math.min(segment, ...this.#spool.segments()), offset: 0 };
  }

  /** Gives true once there is nothing more to read. */
  readTurn(recording: Recording): boolean {
    for (let left = TURN_BYTES; left > 0; ) {
      const length = this.#read(left);
      if (length === 0 && !this.#moveOn(recording)) return true;
      if (length === 0) continue;
      const isAtEnd = length < left;
      left -= length;
      this.#offset += length;
      const end = { stream: this.#spool.name, segment: this.#segment, offset: this.#offset };
      recording.output(chunk.subarray(0, length), end);
      if (isAtEnd && this.#offset < SEGMENT_BYTES) return true;
    }
    return false;
  }

  /** Someone has already stored and wiped what comes next: the database is older than the spool. */
  isWipedAhead(): boolean {
    const length = this.#read(16);
    return length > 0 && chunk.subarray(0, length).every((byte) => byte === 0);
  }

  /** Raw output is not redacted. The writer goes by its file's size, so that one is overwritten, not cut. */
  wipeUpTo({ segment, offset }: Position): void {
    for (; this.#wiped.segment < segment; this.#wiped = { segment: this.#wiped.segment + 1, offset: 0 }) {
      rmSync(this.#path(this.#wiped.segment), { force: true });
    }
    if (this.#file === undefined || segment !== this.#segment) return;
    while (this.#wiped.offset < offset) {
      const length = Math.min(offset - this.#wiped.offset, ZEROS.length);
      this.#wiped.offset += writeSync(this.#file, ZEROS, 0, length, this.#wiped.offset);
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #read(most: number): number {
    try {
      this.#file ??= openSync(this.#path(this.#segment), 'r+');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return 0;
      throw error;
    }
    return readSync(this.#file, chunk, 0, most, this.#offset);
  }

  /** At the end of a file: gives whether there is more to read, in it or in a later one. */
  #moveOn(recording: Recording): boolean {
    const mayBeComplete = this.#file === undefined || this.#offset >= SEGMENT_BYTES;
    if (!mayBeComplete) return false;
    const next = Math.min(...this.#spool.segments().filter((segment) => segment > this.#segment));
    if (!Number.isFinite(next)) return false;
    // The writer may have added to this file between the last read and making the next.
    if (this.#read(1) > 0) return true;

    if (this.#file === undefined || next > this.#segment + 1) recording.gap(OVERFLOWED);
    this.close();
    this.#segment = next;
    this.#offset = 0;
    return true;
  }

  #path(segment: number): string {
    return join(this.#spool.folder, String(segment));
  }
}
