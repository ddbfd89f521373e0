export interface Size {
  readonly cols: number;
  readonly rows: number;
}

/** Hours of an agent's work. Pages that were never written take no memory. */
const CAPACITY = 8 * 1024 * 1024;
/** Dragging a window's edge makes hundreds. */
const MAX_RESIZES = 10_000;

/** The latest output, and where in it the size changed. It is only ever in memory, since it is not redacted. */
export class Backlog {
  /** How many bytes there have been. */
  end = 0;
  /** How many resizes there have been. */
  resizes = 0;

  readonly #ring: Buffer;
  readonly #sizes: (Size & { offset: number })[];

  constructor(size: Size, capacity = CAPACITY) {
    this.#ring = Buffer.allocUnsafeSlow(capacity);
    this.#sizes = [{ ...size, offset: 0 }];
  }

  get start(): number {
    return Math.max(this.end - this.#ring.length, 0);
  }

  add(bytes: Buffer): void {
    for (let copied = 0; copied < bytes.length; ) {
      const length = bytes.copy(this.#ring, this.end % this.#ring.length, copied);
      copied += length;
      this.end += length;
    }
  }

  resize(size: Size): void {
    this.resizes++;
    if (this.#sizes.at(-1)?.offset === this.end) this.#sizes.pop();
    this.#sizes.push({ ...size, offset: this.end });
    if (this.#sizes.length > MAX_RESIZES) this.#sizes.shift();
  }

  sizeAt(offset: number): Size {
    const { cols = 1, rows = 1 } =
      this.#sizes.findLast((size) => size.offset <= offset) ?? this.#sizes[0] ?? {};
    return { cols, rows };
  }

  /** Some of the output from `offset` on, all of it printed at one size. It is valid until the next `add`. */
  read(offset: number, most: number): Buffer {
    const resizedAt = this.#sizes.find((size) => size.offset > offset)?.offset ?? this.end;
    const at = offset % this.#ring.length;
    return this.#ring.subarray(at, at + Math.min(resizedAt - offset, most));
  }
}
