import type { Readable, Writable } from 'node:stream';
import { Channel, FRAMES, type FrameKind, MAX_FRAME_BYTES, WINDOW_BYTES } from './channel.ts';

const MAX_CHANNELS = 64;
/** A kind, a channel's number and the payload's length. */
const HEAD_BYTES = 9;
const MAX_UNREAD_BYTES = 2 * MAX_CHANNELS * WINDOW_BYTES;
const PING_EVERY_MS = 20_000;
/** A link to another machine can die without closing. */
const PINGS_TO_GIVE_UP = 4;

export interface LineListener {
  opened(way: string, channel: Channel): void;
  ended(why: string): void;
}

/**
 * Many connections over one pair of pipes, whose other end is not trusted. Node's HTTP/2 could do that, but on
 * anything other than a socket Node 20's sends freed memory, and fails an assertion as it closes.
 */
export class Line {
  readonly #output: Writable;
  readonly #listener: LineListener;
  readonly #channels = new Map<number, Channel>();
  readonly #timer = setInterval(() => this.#ping(), PING_EVERY_MS).unref();
  #rest = Buffer.alloc(0);
  #lastId = 0;
  #unansweredPings = 0;
  #hasEnded = false;

  constructor(input: Readable, output: Writable, listener: LineListener) {
    this.#output = output;
    this.#listener = listener;
    for (const pipe of [input, output]) pipe.on('error', ({ message }: Error) => this.#end(message));
    input.on('close', () => this.#end('it has ended'));
    input.on('data', (chunk: Buffer) => {
      try {
        if (!this.#hasEnded) this.#receive(chunk);
      } catch (error) {
        this.#end((error as Error).message);
      }
    });
  }

  /** Only one end opens channels. */
  open(way: string): Channel {
    const id = ++this.#lastId;
    const channel = this.#add(id);
    this.#send(FRAMES.open, id, Buffer.from(way));
    return channel;
  }

  #add(id: number): Channel {
    const channel = new Channel((kind, payload) => {
      if (kind === FRAMES.close) this.#channels.delete(id);
      this.#send(kind, id, payload);
    });
    this.#channels.set(id, channel);
    // It closes too, which is all that its user needs to know.
    return channel.on('error', () => {});
  }

  #receive(chunk: Buffer): void {
    this.#unansweredPings = 0;
    this.#rest = Buffer.concat([this.#rest, chunk]);
    while (this.#rest.length >= HEAD_BYTES) {
      const frame = this.#rest;
      const length = frame.readUInt32BE(5);
      if (length > MAX_FRAME_BYTES) throw new Error('it sent what is no frame');
      if (frame.length < HEAD_BYTES + length) return;
      this.#rest = frame.subarray(HEAD_BYTES + length);
      // A copy, so that a byte which waits does not keep its whole chunk.
      this.#take(
        frame[0],
        frame.readUInt32BE(1),
        Buffer.from(frame.subarray(HEAD_BYTES, HEAD_BYTES + length)),
      );
    }
  }

  #take(kind: number | undefined, id: number, payload: Buffer): void {
    if (kind === FRAMES.ping) return;
    if (kind !== FRAMES.open) this.#channels.get(id)?.receive(kind, payload);
    else if (this.#channels.has(id)) throw new Error('it opened a connection twice');
    else if (this.#channels.size >= MAX_CHANNELS) this.#send(FRAMES.close, id);
    else this.#listener.opened(payload.toString(), this.#add(id));
  }

  #send(kind: FrameKind, id: number, payload: Buffer = Buffer.alloc(0)): void {
    if (this.#hasEnded) return;
    const head = Buffer.alloc(HEAD_BYTES, kind);
    head.writeUInt32BE(id, 1);
    head.writeUInt32BE(payload.length, 5);
    this.#output.write(Buffer.concat([head, payload]));
    if (this.#output.writableLength > MAX_UNREAD_BYTES) this.#end('it does not read');
  }

  #ping(): void {
    if (++this.#unansweredPings > PINGS_TO_GIVE_UP) this.#end('it has gone silent');
    else this.#send(FRAMES.ping, 0);
  }

  #end(why: string): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    clearInterval(this.#timer);
    for (const channel of this.#channels.values()) channel.destroy();
    this.#listener.ended(why);
  }
}
