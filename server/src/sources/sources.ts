import { existsSync } from 'node:fs';
import type { SourceStatus } from '@beckon/shared/protocol/pane';
import { remotesPath, spoolFolder } from '../config/home.ts';
import type { CoreEvent, CoreOptions, CoreSources, FarShell, TmuxServer } from '../core.ts';
import type { Panes } from '../panes/panes.ts';
import { RelayError } from '../relay-error.ts';
import { GatewaySource } from './gateway/gateway-source.ts';
import type { Remotes } from './remote/remotes.ts';
import type { Source } from './source.ts';
import { TerminalSource } from './terminal/terminal-source.ts';
import { Leftovers } from './tmux/leftovers.ts';
import { LocalHost } from './tmux/local-host.ts';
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
  readonly #addresses = new Map<string, TmuxServer>();
  readonly #terminals: TerminalSource;
  /** The sources whose panes come to the relay by themselves. They are always there. */
  readonly #builtIn: readonly Source[];
  #remotes: Remotes | undefined;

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
    const { servers, remotes = [], warn } = this.#options;
    await Promise.all(this.#builtIn.map((source) => this.#start(source, { transient: false })));
    await this.#closeOrphans();
    await Promise.all(servers.map((server) => this.#watch(server, { transient: false })));
    await this.#leftovers
      .close(
        (owner) => !servers.some(({ name, socket }) => owner.source === name && owner.socket === socket),
        (instance) => this.#panes.recordingOf(instance),
      )
      .catch((error: Error) => warn(`a pipe of an earlier run could not be removed: ${error.message}`));
    if (remotes.length > 0 || this.#hasHadRemotes) (await this.#loadRemotes()).start();
    const isWatched = (source: string): boolean =>
      this.#all.some(({ name }) => name === source) || (this.#remotes?.expects(source) ?? false);
    this.#panes.closeUnwatched((pane) => !isWatched(pane.record.labels.source));
  }

  list(): SourceStatus[] {
    const failing = this.#builtIn.filter(({ status }) => status.state === 'failing');
    const here = [...this.#servers.values(), ...failing].map((source) => source.status);
    return [...here, ...(this.#remotes?.list() ?? [])];
  }

  server(name: string): TmuxServer | undefined {
    return this.#addresses.get(name) ?? this.#remotes?.server(name);
  }

  shell(name: string): FarShell | undefined {
    return this.#remotes?.shell(name);
  }

  deskActiveAt(): number {
    return Math.max(0, ...this.#all.map((source) => source.deskActiveAt));
  }

  async add(server: TmuxServer, { paused = false } = {}): Promise<void> {
    const { name, exec } = server;
    const remotes = exec && (await this.#loadRemotes());
    if (this.server(name)) throw new RelayError('invalid', `A source is already named "${name}".`);
    if (remotes) return remotes.add({ ...server, exec }, { paused });
    await this.#watch(server, { transient: true });
    this.#announce();
  }

  async pause(name: string): Promise<void> {
    await this.#remotes?.pause(name);
  }

  async resume(name: string): Promise<void> {
    await (this.#servers.get(name)?.listNow() ?? this.#remotes?.resume(name));
  }

  async remove(name: string): Promise<void> {
    const source = this.#servers.get(name);
    if (!source) return this.#remotes?.remove(name);
    this.#servers.delete(name);
    this.#addresses.delete(name);
    await source.stop({ release: true });
    this.#panes.forgetSource(name);
    this.#announce();
  }

  /** Gives the number of pipes removed. */
  async stop({ release }: { release: boolean }): Promise<number> {
    const remotes = release && this.#hasHadRemotes ? await this.#loadRemotes() : this.#remotes;
    const all = remotes ? [...this.#all, remotes] : this.#all;
    const counts = await Promise.all(all.map((source) => source.stop({ release })));
    this.#servers.clear();
    const left = release
      ? await this.#leftovers.close(
          () => true,
          (instance) => this.#panes.recordingOf(instance),
        )
      : 0;
    return counts.reduce((sum, count) => sum + count, left + (release ? await this.#closeOrphans() : 0));
  }

  get #hasHadRemotes(): boolean {
    return existsSync(remotesPath(this.#options.home));
  }

  async #loadRemotes(): Promise<Remotes> {
    const { Remotes } = await import('./remote/remotes.ts');
    this.#remotes ??= new Remotes(this.#options, this.#panes, () => this.#announce());
    return this.#remotes;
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
    const host = new LocalHost(server, {
      env,
      spoolRoot: this.#spoolRoot,
      leftovers: this.#leftovers,
      isProxied: (tty) => this.#terminals.proxies(tty),
    });
    const source = new TmuxSource(host, { ignore, warn });
    this.#servers.set(source.name, source);
    this.#addresses.set(source.name, server);
    await this.#start(source, { transient });
  }

  async #start(source: Source, { transient }: { transient: boolean }): Promise<void> {
    await source.start(this.#panes.listenerFor(source, { transient, statusChanged: () => this.#announce() }));
    await this.#panes.settled(source.name);
  }

  #announce(): void {
    this.#emit({ event: 'sources_update', sources: this.list() });
  }
}
