import type { WebSocket } from 'ws';
import type { Caller } from '../access/caller.ts';
import { RelayError } from '../relay-error.ts';
import { confine, type Page } from './page.ts';
import type { Target } from './places.ts';
import { Ttyd } from './ttyd.ts';
import { Visit } from './visit.ts';

/** Within what a proxy lets a quiet connection stand. A browser that misses one is gone. */
const PING_MS = 20_000;
/** Past this, the side that sends is not read until the other has caught up. */
const MAX_BUFFERED_BYTES = 256 * 1024;
/** A polite close never completes with a client that does not read. */
const CLOSE_GRACE_MS = 1000;

/** One terminal in a browser: its ttyd, its tmux client, and the socket between the browser and the two. */
export class Terminal {
  readonly target: Target;
  readonly caller: Caller;
  readonly #onClosed: () => void;
  #visit: Visit | undefined;
  #ttyd: Ttyd | undefined;
  #browser: WebSocket | undefined;
  #upstream: WebSocket | undefined;
  #timer: NodeJS.Timeout | undefined;
  #closing: { readonly reason: string; readonly done: Promise<void> } | undefined;

  constructor(target: Target, caller: Caller, onClosed: () => void) {
    this.target = target;
    this.caller = caller;
    this.#onClosed = onClosed;
  }

  get isOpen(): boolean {
    return this.#closing === undefined;
  }

  /** No tmux client starts until a browser has joined. Unless one does within `waitMs`, it closes. */
  async start(program: string, env: NodeJS.ProcessEnv, waitMs: number): Promise<Page> {
    this.#refuseIfClosed();
    this.#visit = new Visit(this.target, env);
    await this.#visit.ready;
    this.#refuseIfClosed();
    void this.#visit.ended.then(() => this.close('Its tmux server is out of reach.'));
    this.#ttyd = new Ttyd(program, this.#visit.command, env);
    const page = confine(await this.#ttyd.page());
    this.#refuseIfClosed();
    this.#timer = setTimeout(() => this.close('Nobody came.'), waitMs);
    return page;
  }

  join(browser: WebSocket): void {
    if (!this.#ttyd || this.#closing) {
      hangUp(browser, this.#closing?.reason ?? '');
      return;
    }
    const upstream = this.#ttyd.connect();
    this.#browser = browser;
    this.#upstream = upstream;
    browser.pause();
    upstream.once('open', () => browser.resume());
    forward(browser, upstream);
    forward(upstream, browser);
    upstream.on('error', () => {}).once('close', () => this.close('The terminal has closed.'));
    browser.once('close', () => this.close(''));
    this.#watch(browser);
  }

  /** Resolves once tmux is as it was. The browser is told the reason. */
  close(reason: string): Promise<void> {
    this.#closing ??= { reason, done: this.#close(reason) };
    return this.#closing.done;
  }

  async #close(reason: string): Promise<void> {
    clearTimeout(this.#timer);
    if (this.#browser) hangUp(this.#browser, reason);
    this.#upstream?.terminate();
    await this.#ttyd?.stop();
    await this.#visit?.leave();
    this.#onClosed();
  }

  #watch(browser: WebSocket): void {
    let hasAnswered = true;
    browser.on('pong', () => {
      hasAnswered = true;
    });
    clearTimeout(this.#timer);
    this.#timer = setInterval(() => {
      if (hasAnswered) browser.ping();
      else void this.close('The link was lost.');
      hasAnswered = false;
    }, PING_MS);
  }

  #refuseIfClosed(): void {
    if (this.#closing) throw new RelayError('cannot_attach', this.#closing.reason);
  }
}

function forward(from: WebSocket, to: WebSocket): void {
  from.on('message', (data, binary) => {
    if (to.readyState !== to.OPEN) return;
    to.send(data, { binary }, () => {
      if (from.isPaused && to.bufferedAmount <= MAX_BUFFERED_BYTES) from.resume();
    });
    if (to.bufferedAmount > MAX_BUFFERED_BYTES) from.pause();
  });
}

function hangUp(browser: WebSocket, reason: string): void {
  browser.resume();
  browser.close(1000, reason);
  setTimeout(() => browser.terminate(), CLOSE_GRACE_MS).unref();
}
