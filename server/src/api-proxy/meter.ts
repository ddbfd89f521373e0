import type { Transform } from 'node:stream';
import { finished } from 'node:stream/promises';
import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import { BodyStart, decoderFor } from './decoding.ts';
import type { Reading } from './reading.ts';

/** For one event or one whole answer. The largest hold a few pictures. */
const MAX_READ_BYTES = 32 * 1024 * 1024;

interface Reader {
  add(chunk: Buffer): void;
  end(): void;
}

/** Reads a copy of an answer as it passes. Whatever it fails to read, the answer itself is not held up. */
export class Meter {
  readonly #reading: Reading;
  readonly #copy: BodyStart | undefined;
  readonly #isPlain: boolean;
  readonly #decoder: Transform | undefined;
  readonly #decoded: Promise<unknown> | undefined;
  #reader: Reader | undefined;

  /** `copy` gets the answer as it is once unpacked. */
  constructor(reading: Reading, encoding: string | undefined, copy?: BodyStart) {
    this.#reading = reading;
    this.#copy = copy;
    this.#isPlain = encoding === undefined;
    this.#decoder = this.#isPlain
      ? undefined
      : decoderFor(encoding)?.on('data', (chunk) => this.#read(chunk));
    this.#decoded = this.#decoder && finished(this.#decoder).catch(() => {});
  }

  add(chunk: Buffer): void {
    if (this.#isPlain) this.#read(chunk);
    else if (this.#decoder?.writable) this.#decoder.write(chunk);
  }

  /** Resolves once all that was added has been read. */
  async end(): Promise<void> {
    if (this.#decoder?.writable) this.#decoder.end();
    await this.#decoded;
    this.#reader?.end();
  }

  #read(chunk: Buffer): void {
    this.#copy?.add(chunk);
    this.#reader ??= readerFor(chunk, this.#reading);
    this.#reader?.add(chunk);
  }
}

/** By how it begins, since not every upstream names a content type. */
function readerFor(start: Buffer, reading: Reading): Reader | undefined {
  const [first] = start.toString().trimStart();
  if (!first) return undefined;
  return first === '{' ? bodyReader(reading) : eventReader(reading);
}

function bodyReader(reading: Reading): Reader {
  const body = new BodyStart(MAX_READ_BYTES);
  return { add: (chunk) => body.add(chunk), end: () => reading.take(body.bytes.toString()) };
}

function eventReader(reading: Reading): Reader {
  const text = new StringDecoder();
  const parser = createParser({
    maxBufferSize: MAX_READ_BYTES,
    onEvent: ({ data }) => reading.take(data),
    // Otherwise it would take nothing after an event that is too large.
    onError: ({ type }) => type === 'max-buffer-size-exceeded' && parser.reset(),
  });
  return { add: (chunk) => parser.feed(text.write(chunk)), end: () => parser.feed('\n\n') };
}
