import type { SourceStatus } from '@beckon/shared/protocol/pane';
import { spoolFolder } from '../config/home.ts';
import type { CoreEvent, CoreOptions, CoreSources, TmuxServer } from '../core.ts';
import type { Panes } from '../panes/panes.ts';
import { RelayError } from '../relay-error.ts';
import { GatewaySource } from './gateway/gateway-source.ts';
import type { Source } from './source.ts';
import { TerminalSource } from './terminal/terminal-source.ts';
import { Leftovers } from './tmux/leftovers.ts';
import { closeOrphans } from './tmux/orphans.ts';
import { TmuxSource } from './tmux/tmux-source.ts';

/** The sources that are being watched. */
export class Sources implements CoreSources {
  readonly gateway: GatewaySource;

  readonly #options: CoreOptions;
  readonly #panes: Panes;
  readonly #emit: (event: CoreEvent) => void;
  readonly #spoolRoot: string;
  readonly #leftovers: Leftovers;
  readonly #servers = new Map<string, TmuxSource>();
  readonly #terminals: TerminalSource;
  /** The sources whose panes come to the relay by themselves. They are always there. */
  readonly #builtIn: readonly Source[];

  /** `confirm` is told of each asking whose program says that it has taken the answer. */
  constructor(
    options: CoreOptions,
    panes: Panes,
    emit: (event: CoreEvent) => void,
    confirm: (promptId: string) => void,
  ) {
    this.#options = options;
    this.#panes = panes;
    this.#emit = emit;
    this.#spoolRoot = spoolFolder(options.home);
    this.#leftovers = new Leftovers(this.#spoolRoot, options.env);
    this.#terminals = new TerminalSource(options, (tty) => {
      for (const server of this.#servers.values()) server.proxyChanged(tty);
    });
    this.gateway = new GatewaySource(options, confirm);
    this.#builtIn = [this.#terminals, this.gateway];
  }

  /** Starts the configured servers, and lets go of those that an earlier run watched and this one does not. */
  async start(): Promise<void> {
    const { servers, warn } = this.#options;
    await Promise.all(this.#builtIn.map((source) => this.#start(source, { transient: false })));
    await this.#closeOrphans();
    await Promise.all(servers.map((server) => this.#watch(server, { transient: false })));
    await this.#leftovers
      .close(
        (owner) => !servers.some(({ name, socket }) => owner.source === name && owner.socket === socket),
        (instance) => this.#panes.recordingOf(instance),
      )
      .catch((error: Error) => warn(`a pipe of an earlier run could not be removed: ${error.message}`));
    this.#panes.closeUnwatched((pane) => !this.#all.some(({ name }) => name === pane.record.labels.source));
  }

  list(): SourceStatus[] {
    const failing = this.#builtIn.filter(({ status }) => status.state === 'failing');
    return [...this.#servers.values(), ...failing].map((source) => source.status);
  }

  deskActiveAt(): number {
    return Math.max(0, ...this.#all.map((source) => source.deskActiveAt));
  }

  async add(server: TmuxServer): Promise<void> {
    if (this.#servers.has(server.name))
      throw new RelayError('invalid', `A source is already named "${server.name}".`);
    await this.#watch(server, { transient: true });
    this.#announce();
  }

  async remove(name: string): Promise<void> {
    const source = this.#servers.get(name);
    if (!source) return;
    this.#servers.delete(name);
    await source.stop({ release: true });
    this.#panes.forgetSource(name);
    this.#announce();
  }

  /** Gives the number of pipes removed. */
  async stop({ release }: { release: boolean }): Promise<number> {
    const counts = await Promise.all(this.#all.map((source) => source.stop({ release })));
    this.#servers.clear();
    const left = release
      ? await this.#leftovers.close(
          () => true,
          (instance) => this.#panes.recordingOf(instance),
        )
      : 0;
    return counts.reduce((sum, count) => sum + count, left + (release ? await this.#closeOrphans() : 0));
  }

  #closeOrphans(): Promise<number> {
    const { servers, env, warn } = this.#options;
    const sockets = servers.map(({ socket }) => socket);
    return closeOrphans(this.#spoolRoot, sockets, env).catch((error: Error) => {
      warn(`a pipe whose spool was deleted could not be removed: ${error.message}`);
      return 0;
    });
  }

  get #all(): Source[] {
    return [...this.#servers.values(), ...this.#builtIn];
  }

  async #watch(server: TmuxServer, { transient }: { transient: boolean }): Promise<void> {
    const { ignore, env, warn } = this.#options;
    const source = new TmuxSource(server, {
      ignore,
      env,
      warn,
      spoolRoot: this.#spoolRoot,
      leftovers: this.#leftovers,
      isProxied: (tty) => this.#terminals.proxies(tty),
    });
    this.#servers.set(source.name, source);
    await this.#start(source, { transient });
  }

  async #start(source: Source, { transient }: { transient: boolean }): Promise<void> {
    await source.start(this.#panes.listenerFor(source, { transient, statusChanged: () => this.#announce() }));
    await this.#panes.settled();
  }

  #announce(): void {
    this.#emit({ event: 'sources_update', sources: this.list() });
  }
}
