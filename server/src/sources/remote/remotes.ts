import { setTimeout as sleep } from 'node:timers/promises';
import type { SourceStatus } from '@beckon/shared/protocol/pane';
import type { CoreOptions, FarShell, RemoteServer } from '../../core.ts';
import type { Panes } from '../../panes/panes.ts';
import { TmuxSource } from '../tmux/tmux-source.ts';
import { ContainerFinder } from './containers.ts';
import { FarHost } from './far-host.ts';
import { Visited } from './visited.ts';

/** The longest that a caller waits for a source's first listing. */
const PATIENCE_MS = 5000;
/** The longest that the removal of a source's pipes may take: less than the relay has to stop. */
const RELEASE_MS = 7000;
/** The same for one that must be connected to first. */
const VISIT_MS = 30_000;

interface Remote {
  readonly server: RemoteServer;
  /** Left out while it is paused. */
  watch?: { readonly host: FarHost; readonly source: TmuxSource };
  /** The end of its last watch. The next must wait for that, as they share a folder. */
  ending?: Promise<unknown>;
  isWanted: boolean;
}

/** The sources behind a command prefix. Nothing here makes the relay wait for one that is out of reach. */
export class Remotes {
  readonly #options: CoreOptions;
  readonly #panes: Panes;
  readonly #changed: () => void;
  readonly #visited: Visited;
  readonly #remotes = new Map<string, Remote>();
  readonly #finders: ContainerFinder[] = [];
  /** Hosts that are no longer sources, while their pipes are being removed. */
  readonly #releasing = new Map<FarHost, Promise<number>>();
  #isStopped = false;

  constructor(options: CoreOptions, panes: Panes, changed: () => void) {
    this.#options = options;
    this.#panes = panes;
    this.#changed = changed;
    this.#visited = new Visited(options.home, options.warn);
  }

  start(): void {
    for (const entry of this.#options.remotes ?? []) {
      if ('exec' in entry) {
        void this.add(entry, { paused: false });
        continue;
      }
      const finder: ContainerFinder = new ContainerFinder(entry, this.#options.env, {
        found: (servers) => this.#found(finder, servers),
        statusChanged: this.#changed,
      });
      this.#finders.push(finder);
    }
    for (const server of this.#visited.all()) {
      if (!this.expects(server.name)) void this.#retire(server);
    }
  }

  /** Whether a source of this name is watched, or may yet be. */
  expects(name: string): boolean {
    const isLater = this.#options.laterSources?.includes(name) ?? false;
    const isRetiring = [...this.#releasing.keys()].some((host) => host.name === name);
    return (
      isLater || isRetiring || this.#remotes.has(name) || this.#finders.some((finder) => finder.covers(name))
    );
  }

  list(): SourceStatus[] {
    const watched = [...this.#remotes.values()].flatMap(({ watch }) => watch?.source.status ?? []);
    return [...watched, ...this.#finders.flatMap(({ trouble }) => trouble ?? [])];
  }

  server(name: string): RemoteServer | undefined {
    return this.#remotes.get(name)?.server;
  }

  shell(name: string): FarShell | undefined {
    const slow = this.#remotes.get(name)?.watch?.host.link.slow;
    // In a subshell, so that it cannot change the folder or the variables of the source's own scripts.
    return slow && { run: (script) => slow.run(`(${script}\n)`) };
  }

  add(server: RemoteServer, { paused }: { paused: boolean }): Promise<void> {
    this.#remotes.set(server.name, { server, isWanted: false });
    return paused ? this.pause(server.name) : this.resume(server.name);
  }

  async resume(name: string): Promise<void> {
    const remote = this.#remotes.get(name);
    if (!remote) return;
    remote.isWanted = true;
    if (remote.ending) await remote.ending;
    if (!remote.isWanted || this.#isStopped) return;
    const listed = remote.watch?.source.listNow() ?? this.#watch(remote);
    const settled = listed.then(() => this.#panes.settled(name));
    await Promise.race([settled, sleep(PATIENCE_MS, undefined, { ref: false })]);
  }

  async pause(name: string): Promise<void> {
    const remote = this.#remotes.get(name);
    if (!remote) return;
    remote.isWanted = false;
    remote.ending = Promise.all([remote.ending, this.#unwatch(remote, { release: true })]).then(() => {
      this.#panes.closeSource(name);
      this.#visited.delete(name);
    });
    this.#changed();
    await remote.ending;
  }

  async remove(name: string): Promise<void> {
    // It may be resumed meanwhile.
    do await this.pause(name);
    while (this.#remotes.get(name)?.isWanted);
    this.#remotes.delete(name);
  }

  /** Gives the number of pipes removed. */
  async stop({ release }: { release: boolean }): Promise<number> {
    this.#isStopped = true;
    for (const finder of this.#finders) finder.stop();
    for (const host of this.#releasing.keys()) host.link.cut();
    await Promise.all([
      ...this.#releasing.values(),
      ...[...this.#remotes.values()].map(({ ending }) => ending),
    ]);

    const unwatched = this.#visited.all().filter(({ name }) => !this.#remotes.get(name)?.watch);
    const counts = await Promise.all([
      ...[...this.#remotes.values()].map((remote) => this.#unwatch(remote, { release })),
      ...(release ? unwatched.map((server) => this.#release(server)) : []),
    ]);
    return counts.reduce((sum, count) => sum + count, 0);
  }

  #watch(remote: Remote): Promise<void> {
    const host = this.#hostOf(remote.server);
    const source = new TmuxSource(host, this.#options);
    remote.watch = { host, source };
    this.#visited.add(remote.server);
    const listener = this.#panes.listenerFor(source, {
      transient: false,
      statusChanged: this.#changed,
    });
    this.#changed();
    return source.start(listener);
  }

  async #unwatch(remote: Remote, { release }: { release: boolean }): Promise<number> {
    const { watch, server } = remote;
    if (!watch) return 0;
    remote.watch = undefined;
    const deadline = setTimeout(() => watch.host.link.cut(), RELEASE_MS);
    const removed = await watch.source.stop({ release }).catch((error: Error) => {
      this.#options.warn(`tmux server "${server.name}": ${error.message}`);
      watch.host.link.cut();
      return 0;
    });
    clearTimeout(deadline);
    if (watch.host.isReleased) this.#visited.delete(server.name);
    else if (release && this.#isStopped) this.#warnOfPipes(server, watch.source.status.message);
    return removed;
  }

  #release(server: RemoteServer): Promise<number> {
    const host = this.#hostOf(server);
    const deadline = setTimeout(() => host.link.drop('it took too long'), VISIT_MS);
    const released = host
      .release((instance) => this.#panes.recordingOf(instance))
      .catch((error: Error) => {
        this.#warnOfPipes(server, error.message);
        return 0;
      })
      .finally(() => {
        clearTimeout(deadline);
        this.#releasing.delete(host);
        if (host.isReleased) this.#visited.delete(server.name);
      });
    this.#releasing.set(host, released);
    return released;
  }

  /** A source that was taken out of the settings may be gone for good, so it is tried once. */
  async #retire(server: RemoteServer): Promise<void> {
    const { name } = server;
    await this.#release(server);
    if (this.#isStopped || this.#remotes.has(name)) return;
    if (this.#visited.has(name)) this.#panes.closeSource(name);
    else this.#panes.closeUnwatched((pane) => pane.record.labels.source === name);
    this.#visited.delete(name);
  }

  #warnOfPipes({ name }: RemoteServer, reason = 'it did not answer'): void {
    this.#options.warn(`Any pipes on "${name}" stay, as it is out of reach: ${reason}.`);
  }

  #found(finder: ContainerFinder, servers: readonly RemoteServer[]): void {
    const running = new Set(servers.map(({ name }) => name));
    for (const server of servers) {
      const known = this.#remotes.get(server.name);
      if (!known) void this.add(server, { paused: false });
      else if (known?.watch?.host.link.absence || !known?.isWanted) void this.resume(server.name);
    }
    const sources = this.#panes.all().map((pane) => pane.record.labels.source);
    for (const name of new Set([...sources, ...this.#visited.all().map((server) => server.name)])) {
      if (!finder.covers(name) || running.has(name)) continue;
      this.#visited.delete(name);
      if (this.#remotes.has(name)) void this.#letGo(name);
      else this.#panes.closeSource(name);
    }
  }

  async #letGo(name: string): Promise<void> {
    await this.pause(name);
    if (!this.#remotes.get(name)?.isWanted) this.#remotes.delete(name);
  }

  #hostOf(server: RemoteServer): FarHost {
    return new FarHost(server, this.#visited.signOf(server), this.#options.env);
  }
}
