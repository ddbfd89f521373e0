import { Duplex } from 'node:stream';

export const FRAMES = { open: 1, data: 2, end: 3, close: 4, taken: 5, ping: 6 } as const;
export type FrameKind = (typeof FRAMES)[keyof typeof FRAMES];

export const MAX_FRAME_BYTES = 64 * 1024;
/** How much may be on its way before the other end has taken it. So one slow reader holds up no other. */
export const WINDOW_BYTES = 256 * 1024;

/** One connection over a `Line`. Node's HTTP server takes it for a socket. */
export class Channel extends Duplex {
  readonly #send: (kind: FrameKind, payload?: Buffer) => void;
  #room = WINDOW_BYTES;
  #unconfirmed = 0;
  #held: { rest: Buffer; written: () => void } | undefined;
  #hasEnded = false;

  constructor(send: (kind: FrameKind, payload?: Buffer) => void) {
    super();
    this.#send = send;
  }

  /** Throws if the other end breaks the rules. */
  receive(kind: number | undefined, payload: Buffer): void {
    if (kind === FRAMES.data) {
      this.#unconfirmed += payload.length;
      if (this.#hasEnded || this.#unconfirmed > WINDOW_BYTES) throw new Error('it sent more than it may');
      if (this.push(payload)) this._read();
    } else if (kind === FRAMES.taken) {
      this.#room = Math.min(WINDOW_BYTES, this.#room + payload.readUInt32BE());
      this.#flush();
    } else if (kind === FRAMES.end) {
      this.#end();
    } else {
      this.#close();
    }
  }

  destroySoon(): void {
    this.end(() => this.destroy());
  }

  override _read(): void {
    if (this.#unconfirmed < WINDOW_BYTES / 2) return;
    const count = Buffer.alloc(4);
    count.writeUInt32BE(this.#unconfirmed);
    this.#unconfirmed = 0;
    this.#send(FRAMES.taken, count);
  }

  override _write(rest: Buffer, _encoding: string, written: () => void): void {
    this.#held = { rest, written };
    this.#flush();
  }

  override _final(done: () => void): void {
    this.#send(FRAMES.end);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#send(FRAMES.close);
    done(error);
  }

  #flush(): void {
    const held = this.#held;
    if (!held) return;
    while (held.rest.length > 0 && this.#room > 0) {
      const part = held.rest.subarray(0, Math.min(this.#room, MAX_FRAME_BYTES));
      held.rest = held.rest.subarray(part.length);
      this.#room -= part.length;
      this.#send(FRAMES.data, part);
    }
    if (held.rest.length > 0) return;
    this.#held = undefined;
    held.written();
  }

  #end(): void {
    if (!this.#hasEnded) this.push(null);
    this.#hasEnded = true;
  }

  /** What came before an orderly end is still read. */
  #close(): void {
    if (this.#hasEnded && this.readableLength > 0) this.once('end', () => this.destroy());
    else this.destroy();
  }
}
