import type { Keystroke } from '../../replies/plans/step.ts';
import { inputOfJob } from '../foreground.ts';
import { bytesOfKey } from '../key-bytes.ts';
import type { Shell } from '../shell.ts';
import type { Feed, Glance, PaneFacts, Position, Sight, Sink } from '../source.ts';
import { TtyWatch } from '../tty-watch.ts';
import { ANSWER_MS, type Connection } from './connection.ts';
import { endingOf, factsOf } from './facts.ts';
import type { Parting, ProxyMessage, Session, Status } from './messages.ts';

const OVERFLOWED = 'The program printed more than `beckon run` holds while the relay was away.';
const ENDED_UNSEEN = 'The program ended while the relay was away.';
const NO_TERMINAL = 'Its input or output is redirected, so it takes no keys from here. Answer at the desk.';
const ON_PIPES = {
  read: { job: '', tty: { input: 'read' } },
  none: { job: '', tty: { input: 'none' } },
  unknown: { job: '', tty: { input: 'unknown' } },
} satisfies Record<string, Glance>;

export interface FeedContext {
  shell(): Shell;
  /** The feed has gained or lost its connection, or has ended. */
  changed(feed: TerminalFeed): void;
}

type Looked = Extract<ProxyMessage, { kind: 'looked' }>;

/** One session of `beckon run`, across all the connections of its proxy. */
export class TerminalFeed implements Feed {
  facts: PaneFacts;
  /** Undefined once the session has ended. */
  sink: Sink | undefined;

  readonly #context: FeedContext;
  readonly #tty = new TtyWatch();
  #connection: Connection | undefined;
  #hasCaughtUp = false;
  #received = 0;
  /** The proxy had printed this much when it was last asked. */
  #printed = 0;

  constructor(
    readonly session: Session,
    context: FeedContext,
  ) {
    this.#context = context;
    this.facts = factsOf(session);
  }

  get isConnected(): boolean {
    return this.#connection !== undefined;
  }

  connect(connection: Connection): void {
    this.#connection?.close();
    this.#connection = connection;
    this.#hasCaughtUp = false;
    this.#received = this.sink?.position?.offset ?? 0;
    connection.listener = {
      output: (bytes) => this.#output(bytes),
      message: (message) => this.#take(message),
      closed: () => this.#detach(),
    };
    connection.send({ kind: 'follow', offset: this.#received });
    this.#context.changed(this);
  }

  /** Takes the word that a proxy left behind. Without any, the proxy was killed. */
  part(parting?: Parting): void {
    if (parting) {
      this.sink?.gap(ENDED_UNSEEN);
      this.sink?.resize(this.facts.cols, this.facts.rows);
      this.sink?.output(Buffer.from(parting.lines.join('\r\n')), this.#position);
    }
    this.sink?.closed(parting && endingOf(parting.exit, this.session));
    this.#letGo();
  }

  stop(): void {
    this.sink?.store();
    this.#letGo();
  }

  drain(): boolean {
    return this.#hasCaughtUp && this.#received >= this.#printed;
  }

  /** The proxy keeps a fixed amount, whatever has been stored. */
  consumed(): void {}

  glance(): Glance {
    const { pty, pid, deskTty } = this.session;
    if (pty) return this.#tty.glance({ ...pty, command: this.facts.command });
    return ON_PIPES[deskTty ? inputOfJob(pid, deskTty) : 'none'];
  }

  async inspect(): Promise<Sight | undefined> {
    const { pty } = this.session;
    const connection = this.#connection;
    const tty =
      pty && (await this.#tty.inspect(this.#context.shell(), { ...pty, command: this.facts.command }));
    // Asked last, so that the output is as fresh as can be when the pane is read.
    const looked = await connection?.look();
    if (!connection || !looked) return undefined;
    this.#printed = looked.stand.output;
    this.#learn(looked.status);
    return {
      ...(tty ?? { ...this.glance(), canKillLine: false }),
      facts: this.facts,
      streamed: true,
      inputDisabled: pty ? undefined : NO_TERMINAL,
      type: (keystrokes, { rows }) =>
        connection.type({
          text: keystrokes.map((keystroke) => bytesOf(keystroke, looked)).join(''),
          // Stricter than any rows: not one byte may have been printed since.
          stand: rows ? looked.stand : { keys: looked.stand.keys },
          command: looked.status.command,
          notAfter: Date.now() + ANSWER_MS / 2,
        }),
    };
  }

  get #position(): Position {
    return { stream: this.facts.instance, segment: 0, offset: this.#received };
  }

  #output(bytes: Buffer): void {
    this.#received += bytes.length;
    this.sink?.output(bytes, this.#position);
  }

  #take(message: ProxyMessage): void {
    const { sink } = this;
    if (!sink) return;
    switch (message.kind) {
      case 'from': {
        const hasSkipped = message.offset !== this.#received;
        if (hasSkipped) sink.gap(OVERFLOWED);
        this.#received = message.offset;
        this.#resize(message);
        if (hasSkipped) sink.output(Buffer.from(message.modes), this.#position);
        break;
      }
      case 'resize':
        this.#resize(message);
        break;
      case 'caught_up':
        this.#hasCaughtUp = true;
        sink.ready();
        sink.setReachable(true);
        break;
      case 'status':
        this.#learn(message.status);
        break;
      case 'exit':
        sink.closed(endingOf(message.exit, this.session));
        this.#connection?.send({ kind: 'farewell' });
        this.#letGo();
        break;
    }
  }

  #resize({ cols, rows }: { cols: number; rows: number }): void {
    this.facts = { ...this.facts, cols, rows };
    this.sink?.resize(cols, rows);
  }

  #learn({ title, command, deskActiveAt }: Status): void {
    const { facts } = this;
    if (title === facts.title && command === facts.command && deskActiveAt === facts.deskActiveAt) return;
    this.facts = { ...facts, title, command, deskActiveAt };
    this.sink?.factsChanged();
  }

  #detach(): void {
    this.#connection = undefined;
    this.sink?.setReachable(false);
    this.#context.changed(this);
  }

  #letGo(): void {
    this.#connection?.close();
    this.#connection = undefined;
    this.sink = undefined;
    this.#context.changed(this);
  }
}

function bytesOf(keystroke: Keystroke, { applicationCursorKeys, bracketsPaste }: Looked): string {
  if ('key' in keystroke) return bytesOfKey(keystroke.key, applicationCursorKeys);
  if ('text' in keystroke) return keystroke.text;
  return bracketsPaste ? `\x1b[200~${keystroke.paste}\x1b[201~` : keystroke.paste;
}
