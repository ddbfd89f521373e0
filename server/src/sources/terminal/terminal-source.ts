import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:net';
import type { SourceStatus } from '@beckon/shared/protocol/pane';
import { checkSocketPath } from '../../config/home.ts';
import type { CoreOptions } from '../../core.ts';
import { Shell } from '../shell.ts';
import type { Source, SourceListener } from '../source.ts';
import { Connection } from './connection.ts';
import { instanceOf, isProxyRunning, TERMINAL_SOURCE } from './facts.ts';
import type { Session } from './messages.ts';
import { collectPartings } from './partings.ts';
import { TerminalFeed } from './terminal-feed.ts';
import { socketPath } from './wire.ts';

const MAX_SESSIONS = 256;
const SWEEP_EVERY_MS = 2000;
/** A relay that stalled finds a session's end both on its socket and in a parting. */
const ENDED_REMEMBERED = 1000;

/** The sessions of `beckon run`. Each proxy comes to the relay by itself, and again after every break. */
export class TerminalSource implements Source {
  readonly name = TERMINAL_SOURCE;
  status: SourceStatus = { name: TERMINAL_SOURCE, state: 'watching' };

  readonly #options: Pick<CoreOptions, 'home' | 'env' | 'warn'>;
  readonly #proxyChanged: (tty: string) => void;
  readonly #feeds = new Map<string, TerminalFeed>();
  readonly #ended = new Set<string>();
  readonly #server = createServer((socket) => this.#greet(new Connection(socket, this.#options.warn)));
  #listener: SourceListener | undefined;
  #shell: Shell | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** `proxyChanged` is told of each terminal whose proxy joins or leaves. */
  constructor(options: Pick<CoreOptions, 'home' | 'env' | 'warn'>, proxyChanged: (tty: string) => void) {
    this.#options = options;
    this.#proxyChanged = proxyChanged;
    this.#server.maxConnections = MAX_SESSIONS;
  }

  get deskActiveAt(): number {
    return Math.max(0, ...[...this.#feeds.values()].map(({ facts }) => facts.deskActiveAt));
  }

  proxies(tty: string): boolean {
    return [...this.#feeds.values()].some(
      ({ isConnected, session }) => isConnected && session.pty && session.deskTty === tty,
    );
  }

  /** The caller holds the state folder's lock, so a socket that is there is from a crash. */
  async start(listener: SourceListener): Promise<void> {
    this.#listener = listener;
    this.#sweep();
    this.#timer = setInterval(() => this.#sweep(), SWEEP_EVERY_MS);
    const path = socketPath(this.#options.home);
    try {
      checkSocketPath(path);
      rmSync(path, { force: true });
      await once(this.#server.listen(path), 'listening');
    } catch (error) {
      const message = `\`beckon run\` cannot join through ${path}: ${(error as Error).message}`;
      this.status = { name: this.name, state: 'failing', message };
      this.#options.warn(message);
    }
  }

  async stop(): Promise<number> {
    this.#listener = undefined;
    clearInterval(this.#timer);
    this.#server.close();
    for (const feed of this.#feeds.values()) feed.stop();
    this.#shell?.close();
    return 0;
  }

  #greet(connection: Connection): void {
    connection.listener = {
      output: () => connection.close(),
      closed: () => {},
      message: (message) => {
        const feed = message.kind === 'hello' ? this.#feedOf(message.session) : undefined;
        if (feed) feed.connect(connection);
        else connection.close();
      },
    };
  }

  #feedOf(session: Session): TerminalFeed | undefined {
    const instance = instanceOf(session);
    const known = this.#feeds.get(instance);
    if (known || this.#ended.has(instance)) return known;
    const feed = new TerminalFeed(session, {
      shell: () => {
        this.#shell ??= new Shell(this.#options.env);
        return this.#shell;
      },
      changed: (changed) => this.#changed(changed),
    });
    feed.sink = this.#listener?.found(feed);
    if (feed.sink) this.#feeds.set(instance, feed);
    return feed.sink && feed;
  }

  #changed({ sink, facts, session }: TerminalFeed): void {
    if (!sink) {
      this.#feeds.delete(facts.instance);
      this.#ended.add(facts.instance);
      const [oldest = ''] = this.#ended;
      if (this.#ended.size > ENDED_REMEMBERED) this.#ended.delete(oldest);
    }
    if (session.deskTty && this.#listener) this.#proxyChanged(session.deskTty);
  }

  #sweep(): void {
    try {
      // Found first: a proxy leaves its parting before it ends.
      const gone = [...this.#feeds.values()].filter(
        ({ isConnected, facts }) => !isConnected && !isProxyRunning(facts.instance),
      );
      collectPartings(this.#options.home, (parting) => this.#feedOf(parting.session)?.part(parting));
      for (const feed of gone) feed.part();
      for (const feed of this.#feeds.values()) if (feed.isConnected) feed.sink?.tick();
      this.#listener?.listed({ has: isProxyRunning });
    } catch (error) {
      this.#options.warn(`the sessions of \`beckon run\`: ${(error as Error).message}`);
    }
  }
}
