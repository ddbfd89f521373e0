import { connect, type Socket } from 'node:net';
import type { Exit, ProxyMessage, RelayMessage, Session } from '../sources/terminal/messages.ts';
import { FrameReader, messageFrame, outputFrame, socketPath } from '../sources/terminal/wire.ts';
import type { Backlog, Size } from './backlog.ts';

const RETRY_MS = 500;
const FRAME_BYTES = 32 * 1024;
/** The user's prompt waits this long for a relay that stalls. One on a busy machine must not pass for that. */
const FAREWELL_MS = 2000;

export type Request = Extract<RelayMessage, { id: number }>;

export interface LinkListener {
  /** The relay has all the output. `hasSkipped` if some was no longer there. */
  caughtUp(hasSkipped: boolean): void;
  answer(request: Request): ProxyMessage;
  /** Sets a fresh terminal up as the program has it. */
  modes(): string;
}

/** The proxy's end of the socket. It never waits for the relay, and holds nothing for it but the backlog. */
export class Link {
  readonly #home: string;
  readonly #session: Session;
  readonly #backlog: Backlog;
  readonly #listener: LinkListener;
  #socket: Socket | undefined;
  /** Where the relay is. Undefined until it has said so. */
  #sent: { offset: number; size?: Size; hasSkipped: boolean; hasCaughtUp: boolean } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #leaving: { exit?: Exit; done(wasTaken: boolean): void } | undefined;

  constructor(home: string, session: Session, backlog: Backlog, listener: LinkListener) {
    this.#home = home;
    this.#session = session;
    this.#backlog = backlog;
    this.#listener = listener;
  }

  get isOpen(): boolean {
    return this.#socket !== undefined;
  }

  open(): void {
    const socket = connect(socketPath(this.#home));
    const frames = new FrameReader();
    this.#socket = socket;
    socket.write(messageFrame({ kind: 'hello', session: this.#session } satisfies ProxyMessage));
    socket.on('data', (chunk) => {
      try {
        for (const frame of frames.read(chunk)) this.#take(frame as RelayMessage, socket);
      } catch {
        socket.destroy();
      }
    });
    socket.on('drain', () => this.sendOutput());
    socket.on('error', () => {});
    socket.on('close', () => {
      if (socket !== this.#socket) return;
      this.close();
      this.#leaving?.done(false);
      this.#timer = setTimeout(() => this.open(), RETRY_MS);
    });
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#socket?.destroy();
    this.#socket = undefined;
    this.#sent = undefined;
  }

  /** Dropped while the relay is away or behind: it asks before it acts. */
  tell(message: ProxyMessage): void {
    if (this.#sent && !this.#socket?.writableNeedDrain) this.#send(message);
  }

  /** Sends as much of the backlog as the socket takes. */
  sendOutput(): void {
    const [socket, sent, backlog] = [this.#socket, this.#sent, this.#backlog];
    while (socket && sent && !socket.writableNeedDrain && !socket.destroyed) {
      if (sent.offset < backlog.start) this.#goOnFrom(sent.offset);
      const size = backlog.sizeAt(sent.offset);
      if (size.cols !== sent.size?.cols || size.rows !== sent.size.rows)
        this.#send({ kind: 'resize', ...size });
      sent.size = size;
      if (sent.offset === backlog.end) {
        this.#caughtUp();
        return;
      }
      const bytes = backlog.read(sent.offset, FRAME_BYTES);
      sent.offset += bytes.length;
      socket.write(outputFrame(bytes));
    }
  }

  /** Gives whether the relay has stored the exit. */
  leave(exit: Exit): Promise<boolean> {
    return new Promise((resolve) => {
      // A relay that is still taking output gets the time for it.
      let offset = this.#sent?.offset;
      const timer = setInterval(() => {
        if (offset === this.#sent?.offset) done(false);
        offset = this.#sent?.offset;
      }, FAREWELL_MS);
      const done = (wasTaken: boolean): void => {
        clearInterval(timer);
        resolve(wasTaken);
      };
      this.#leaving = { exit, done };
      if (this.#socket) this.sendOutput();
      else this.open();
    });
  }

  #caughtUp(): void {
    const sent = this.#sent;
    if (!sent) return;
    if (this.#leaving?.exit) {
      this.#send({ kind: 'exit', exit: this.#leaving.exit });
      this.#leaving.exit = undefined;
    }
    if (this.#leaving || (sent.hasCaughtUp && !sent.hasSkipped)) return;
    const { hasSkipped } = sent;
    Object.assign(sent, { hasCaughtUp: true, hasSkipped: false });
    this.#listener.caughtUp(hasSkipped);
    this.#send({ kind: 'caught_up' });
  }

  #goOnFrom(wanted: number): void {
    const { start, end } = this.#backlog;
    // Well into the backlog, or a program that still floods it would overtake the reader at once.
    const offset = wanted >= start && wanted <= end ? wanted : Math.ceil((start + end) / 2);
    const size = this.#backlog.sizeAt(offset);
    if (this.#sent) Object.assign(this.#sent, { offset, size, hasSkipped: offset !== wanted });
    this.#send({ kind: 'from', offset, ...size, modes: this.#listener.modes() });
  }

  #take(message: RelayMessage, socket: Socket): void {
    if (message.kind === 'farewell') this.#leaving?.done(true);
    if (message.kind === 'follow') {
      this.#sent = { offset: 0, hasSkipped: false, hasCaughtUp: false };
      this.#goOnFrom(message.offset);
      this.sendOutput();
    }
    if (message.kind !== 'look' && message.kind !== 'type') return;
    // First the output and the keys that are ready at this moment are read.
    setImmediate(() => socket === this.#socket && this.#send(this.#listener.answer(message)));
  }

  #send(message: ProxyMessage): void {
    this.#socket?.write(messageFrame(message));
  }
}
