import { PassThrough, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';

/** Node 20 has no zstd. */
export const READABLE_ENCODINGS = ['gzip', 'deflate', 'br'];

/** A stream that undoes a `Content-Encoding`, also of a body that is cut short. Nothing for an unknown one. */
export function decoderFor(encoding = 'identity'): Transform | undefined {
  switch (encoding.trim().toLowerCase()) {
    case 'identity':
      return new PassThrough();
    case 'gzip':
    case 'deflate':
      return createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
    case 'br':
      return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
    default:
      return undefined;
  }
}

/** Keeps the start of a body, and counts all of it. */
export class BodyStart {
  size = 0;
  readonly #limit: number;
  readonly #chunks: Buffer[] = [];

  constructor(limit: number) {
    this.#limit = limit;
  }

  get isWhole(): boolean {
    return this.size <= this.#limit;
  }

  get bytes(): Buffer {
    return Buffer.concat(this.#chunks);
  }

  add(chunk: Buffer): void {
    if (this.size < this.#limit) this.#chunks.push(chunk.subarray(0, this.#limit - this.size));
    this.size += chunk.length;
  }
}

/** The first `limit` bytes that a body unpacks to, as far as it can be read. */
export async function decodeStart(
  body: Buffer,
  encoding: string | undefined,
  limit: number,
): Promise<BodyStart | undefined> {
  const decoder = decoderFor(encoding);
  if (!decoder) return undefined;
  const start = new BodyStart(limit);
  try {
    for await (const chunk of decoder.end(body)) {
      start.add(chunk);
      if (!start.isWhole) break;
    }
  } catch {
    // What came before the damage is still of use.
  }
  return start;
}
