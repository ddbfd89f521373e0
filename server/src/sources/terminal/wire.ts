import { join } from 'node:path';

/*
 * `beckon run` and the relay talk over a Unix socket in the state folder. A frame is a kind, a length and a
 * body: the program's output as it is, or a message in JSON. A proxy outlives an upgrade of the relay, so
 * messages only ever gain optional fields. The proxy loads this file at its start, so it imports next to nothing.
 */

const HEADER_BYTES = 5;
const KINDS = { message: 0, output: 1 } as const;
/** Above the longest reply, which is 1 MiB before JSON's escapes. */
const MAX_BODY_BYTES = 8 * 1024 * 1024;

export const socketPath = (home: string): string => join(home, 'terminals.sock');
/** Where a proxy leaves word of its program's end, when no relay takes it. */
export const partingsFolder = (home: string): string => join(home, 'partings');

export function messageFrame(message: object): Buffer {
  return frame(KINDS.message, Buffer.from(JSON.stringify(message)));
}

export function outputFrame(bytes: Buffer): Buffer {
  return frame(KINDS.output, bytes);
}

export class FrameReader {
  #held: Buffer = Buffer.alloc(0);

  /** Gives output as a Buffer, and a message parsed. Throws on what is no frame. */
  *read(chunk: Buffer): Generator<unknown> {
    this.#held = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    while (this.#held.length >= HEADER_BYTES) {
      const [kind, length] = [this.#held[0], this.#held.readUInt32BE(1)];
      if (length > MAX_BODY_BYTES) throw new Error('a frame is too long');
      if (this.#held.length < HEADER_BYTES + length) return;
      const body = this.#held.subarray(HEADER_BYTES, HEADER_BYTES + length);
      this.#held = this.#held.subarray(HEADER_BYTES + length);
      yield kind === KINDS.output ? body : JSON.parse(body.toString());
    }
  }
}

function frame(kind: number, body: Buffer): Buffer {
  const header = Buffer.allocUnsafe(HEADER_BYTES);
  header[0] = kind;
  header.writeUInt32BE(body.length, 1);
  return Buffer.concat([header, body]);
}
