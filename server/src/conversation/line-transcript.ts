import { type Disk, LOCAL_DISK, type ReadBytes } from './disk.ts';
import type { FoundFile } from './files.ts';
import { History } from './history.ts';
import { type Fields, parseFields } from './json.ts';
import type { Candidate, Transcript } from './transcript.ts';

/** Makes the function that takes one agent's records, in order, into a history. */
export type Reader = (history: History) => (record: Fields) => void;

const MEBIBYTE = 2 ** 20;
/** How much of a file's end is read. */
const EXTENTS = { end: MEBIBYTE, whole: 32 * MEBIBYTE };
/** The relay does other work between two chunks. */
const CHUNK_BYTES = MEBIBYTE / 4;
/** A message with a few pictures fits. */
export const MAX_LINE_BYTES = 16 * MEBIBYTE;
const NEWLINE = 10;

export function lineCandidate(
  disk: Disk,
  { path, modifiedAt }: FoundFile,
  sessionId: string,
  reader: Reader,
): Candidate {
  return {
    key: path,
    sessionId,
    modifiedAt,
    open: (extent) => new LineTranscript(path, reader, EXTENTS[extent], disk),
  };
}

/**
 * A file that grows by a line of JSON at a time. Positions and revisions are offsets in it, so they are the
 * same for every reader and after a restart. A line counts once its newline is written.
 */
export class LineTranscript implements Transcript {
  history = new History();
  generation = 0;
  readonly #disk: Disk;
  readonly #path: string;
  readonly #reader: Reader;
  readonly #mostBytes: number;
  #take: (record: Fields) => void;
  #inode: number | undefined;
  #offset = 0;
  /** The start of the line at `history.cursor`. Undefined while a line is being passed over. */
  #unfinished: Buffer[] | undefined = [];

  constructor(path: string, reader: Reader, mostBytes = EXTENTS.whole, disk = LOCAL_DISK) {
    this.#disk = disk;
    this.#path = path;
    this.#reader = reader;
    this.#mostBytes = mostBytes;
    this.#take = reader(this.history);
  }

  async refresh(): Promise<void> {
    await this.#disk.withFile(this.#path, async (read, { size, ino }) => {
      if (size < this.#offset || ino !== (this.#inode ?? ino)) this.#startOver();
      this.#inode = ino;
      if (size - this.#offset > this.#mostBytes) this.#skipTo(size - this.#mostBytes);
      await this.#readUpTo(read, size);
    });
  }

  #startOver(): void {
    this.generation++;
    this.history = new History();
    this.#take = this.#reader(this.history);
    this.#offset = 0;
    this.#unfinished = [];
  }

  #skipTo(offset: number): void {
    if (this.#offset > 0) this.#startOver();
    this.history.truncated = true;
    this.history.cursor = offset;
    this.#offset = offset;
    this.#unfinished = undefined;
  }

  async #readUpTo(read: ReadBytes, size: number): Promise<void> {
    while (this.#offset < size) {
      const chunk = await read(this.#offset, Math.min(CHUNK_BYTES, size - this.#offset));
      if (chunk.length === 0) return;
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        this.#endLine(chunk.subarray(start, end), this.#offset + end + 1);
        start = end + 1;
      }
      this.#offset += chunk.length;
      if (this.#offset - this.history.cursor > MAX_LINE_BYTES) this.#unfinished = undefined;
      this.#unfinished?.push(chunk.subarray(start));
    }
  }

  #endLine(last: Buffer, next: number): void {
    const { history } = this;
    if (this.#unfinished) {
      const record = parseFields(Buffer.concat([...this.#unfinished, last]).toString());
      history.atLine(history.cursor, record.timestamp);
      this.#take(record);
    } else if (next - history.cursor > MAX_LINE_BYTES) {
      history.atLine(history.cursor, undefined);
      history.say('notice', 'An entry that is too large to read is left out here.');
    }
    this.#unfinished = [];
    history.cursor = next;
  }
}
