import type { Socket } from 'node:net';
import { type ProxyMessage, proxyMessageSchema, type RelayMessage } from './messages.ts';
import { FrameReader, messageFrame } from './wire.ts';

/** A proxy answers within a millisecond. One that takes this long has been stopped, or its terminal has. */
export const ANSWER_MS = 3000;

type Answer = Extract<ProxyMessage, { id: number }>;
type Request<Kind> = Omit<Extract<RelayMessage, { kind: Kind }>, 'id'>;

export interface ConnectionListener {
  output(bytes: Buffer): void;
  message(message: ProxyMessage): void;
  closed(): void;
}

/** The relay's end of one proxy's socket. */
export class Connection {
  listener: ConnectionListener | undefined;

  readonly #socket: Socket;
  readonly #waiting = new Map<number, (answer: Answer | undefined) => void>();
  #lastId = 0;

  constructor(socket: Socket, warn: (message: string) => void) {
    this.#socket = socket;
    const frames = new FrameReader();
    socket.on('data', (chunk) => {
      try {
        for (const frame of frames.read(chunk)) this.#take(frame);
      } catch (error) {
        // The proxy connects again, and goes on from what was taken.
        warn(`a session of \`beckon run\`: ${(error as Error).message}`);
        socket.destroy();
      }
      // A burst must not hold up the other panes.
      socket.pause();
      setImmediate(() => socket.resume());
    });
    socket.on('error', () => {});
    socket.on('close', () => {
      for (const settle of this.#waiting.values()) settle(undefined);
      this.listener?.closed();
    });
  }

  send(message: RelayMessage): void {
    this.#socket.write(messageFrame(message));
  }

  /** Undefined if the connection is lost first. */
  async look(): Promise<Extract<Answer, { kind: 'looked' }> | undefined> {
    const answer = await this.#ask({ kind: 'look' });
    return answer?.kind === 'looked' ? answer : undefined;
  }

  async type(request: Omit<Request<'type'>, 'kind'>): Promise<boolean> {
    if (this.#socket.destroyed) return false;
    const answer = await this.#ask({ kind: 'type', ...request });
    if (answer?.kind !== 'typed') throw new Error('the proxy did not say whether it typed');
    return answer.didType;
  }

  /** The listener hears nothing more. */
  close(): void {
    this.listener = undefined;
    this.#socket.destroySoon();
  }

  #ask(request: Request<'look'> | Request<'type'>): Promise<Answer | undefined> {
    if (this.#socket.destroyed) return Promise.resolve(undefined);
    const id = ++this.#lastId;
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.#socket.destroy(), ANSWER_MS);
      this.#waiting.set(id, (answer) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        resolve(answer);
      });
      this.send({ ...request, id });
    });
  }

  #take(frame: unknown): void {
    if (Buffer.isBuffer(frame)) {
      this.listener?.output(frame);
      return;
    }
    const { data: message } = proxyMessageSchema.safeParse(frame);
    if (!message) throw new Error('it sent a message that this relay does not know');
    if ('id' in message) this.#waiting.get(message.id)?.(message);
    else this.listener?.message(message);
  }
}
