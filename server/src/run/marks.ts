const ESC = 0x1b;
const BEL = 0x07;
const NOTHING = Buffer.alloc(0);

/** Takes the leader's words out of the output, however that is split. */
export class Marks {
  /** No program can guess it, and no file that one prints holds it. */
  readonly name = `beckon-${Math.random().toString(36).slice(2)}`;

  readonly #opening = Buffer.from(`\x1b]${this.name};`);
  #held: Buffer = NOTHING;

  /** Gives the program's output, and the leader's words between it. */
  *split(chunk: Buffer): Generator<Buffer | string[]> {
    let rest = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    for (;;) {
      const start = rest.indexOf(this.#opening);
      const end = start < 0 ? -1 : rest.indexOf(BEL, start);
      const outputEnd = start < 0 ? this.#startOfOpening(rest) : start;
      this.#held = end < 0 ? rest.subarray(outputEnd) : NOTHING;
      if (outputEnd > 0) yield rest.subarray(0, outputEnd);
      if (end < 0) return;
      yield rest.toString('latin1', start + this.#opening.length, end).split(' ');
      rest = rest.subarray(end + 1);
    }
  }

  /** Gives up what looked like the start of a mark. The leader writes each in one piece, so its rest comes at once. */
  release(): Buffer {
    const held = this.#held;
    this.#held = NOTHING;
    return held;
  }

  get isHolding(): boolean {
    return this.#held.length > 0;
  }

  #startOfOpening(bytes: Buffer): number {
    const last = bytes.lastIndexOf(ESC);
    const tail = bytes.subarray(last);
    return last >= 0 && tail.equals(this.#opening.subarray(0, tail.length)) ? last : bytes.length;
  }
}
