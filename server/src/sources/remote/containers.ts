import type { SourceStatus } from '@beckon/shared/protocol/pane';
import { execa } from 'execa';
import type { ContainerSearch, RemoteServer } from '../../core.ts';
import { Child, complaintIn } from './child.ts';
import { backOffMs } from './connection.ts';
import { quietCommand } from './prefix.ts';

const MAX_CONTAINERS = 50;
/** Events say when to list. This is for one that was missed. */
const LIST_EVERY_MS = 60_000;
/** Several containers mostly start together. It also gives the events time to be followed. */
const LIST_SOON_MS = 300;
const LIST_TIMEOUT_MS = 20_000;
const CONTAINER_NAME = /^[a-z\d][\w.-]{0,127}$/i;
/** `events` does not read its input, so by itself it would outlive a relay that was killed. */
const UNTIL_INPUT_ENDS = 'exec 3<&0; { read line <&3; kill $$; } >/dev/null 2>&1 & exec "$@" </dev/null';

export interface FinderEvents {
  /** All that are running now. */
  found(servers: RemoteServer[]): void;
  statusChanged(): void;
}

/** Follows which running containers have a label. */
export class ContainerFinder {
  /** Set while the engine cannot be asked, or not all of its containers are watched. */
  trouble: SourceStatus | undefined;

  readonly #search: ContainerSearch;
  readonly #env: NodeJS.ProcessEnv;
  readonly #events: FinderEvents;
  readonly #stopping = new AbortController();
  #follower: Child | undefined;
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Number.POSITIVE_INFINITY;
  #listing: Promise<void> = Promise.resolve();
  #failures = 0;

  constructor(search: ContainerSearch, env: NodeJS.ProcessEnv, events: FinderEvents) {
    this.#search = search;
    this.#env = env;
    this.#events = events;
    this.#listIn(0);
  }

  /** Whether a source of this name would be one of its containers. */
  covers(name: string): boolean {
    return name.startsWith(`${this.#search.name}.`);
  }

  stop(): void {
    this.#stopping.abort();
    clearTimeout(this.#timer);
    this.#follower?.end();
  }

  #listIn(waitMs: number): void {
    const dueAt = performance.now() + waitMs;
    if (this.#stopping.signal.aborted || dueAt >= this.#dueAt) return;
    this.#dueAt = dueAt;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#listing = this.#listing.then(() => this.#list());
    }, waitMs);
  }

  async #list(): Promise<void> {
    this.#dueAt = Number.POSITIVE_INFINITY;
    const { engine, label } = this.#search;
    const words = ['ps', '--filter', `label=${label}`, '--format', '{{.Names}}'];
    const [program = '', ...rest] = quietCommand(engine, words);
    const { failed, stdout, stderr, code, timedOut } = await execa(program, rest, {
      env: this.#env,
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
      maxBuffer: 2 ** 20,
      timeout: LIST_TIMEOUT_MS,
      killSignal: 'SIGKILL',
      cancelSignal: this.#stopping.signal,
    });
    if (this.#stopping.signal.aborted) return;
    if (failed) {
      const missing = code === 'ENOENT' && `${program} is not installed, or not on PATH`;
      const silent = timedOut && `no answer came in ${LIST_TIMEOUT_MS / 1000} s`;
      this.#report('unreachable', missing || silent || (complaintIn(stderr) ?? `${program} failed`));
      this.#listIn(backOffMs(++this.#failures));
      return;
    }
    // A linked container has further names, which hold a slash.
    const names = stdout.split(/[\n,]/).filter((name) => CONTAINER_NAME.test(name));
    const isTooMany = names.length > MAX_CONTAINERS;
    this.#report('failing', isTooMany ? `only ${MAX_CONTAINERS} of its containers are watched` : undefined);
    // The newest come first, and must not push out those that are being watched.
    this.#events.found(names.slice(-MAX_CONTAINERS).map((name) => this.#serverOf(name)));
    if (this.#follower) this.#failures = 0;
    else this.#follow();
    this.#listIn(LIST_EVERY_MS);
  }

  #follow(): void {
    const { engine, label } = this.#search;
    const filters = ['type=container', `label=${label}`, 'event=start', 'event=die', 'event=rename'];
    const events = quietCommand(engine, ['events', ...filters.flatMap((filter) => ['--filter', filter])]);
    const follower = new Child(['sh', '-c', UNTIL_INPUT_ENDS, 'beckon-events', ...events], this.#env, () => {
      if (this.#follower !== follower) return;
      follower.end();
      this.#follower = undefined;
      this.#listIn(backOffMs(++this.#failures));
    });
    follower.process.stdout.on('data', () => this.#listIn(LIST_SOON_MS));
    follower.process.stderr.resume();
    this.#follower = follower;
    // For a container that started between the listing and now.
    this.#listIn(backOffMs(this.#failures + 3));
  }

  #serverOf(container: string): RemoteServer {
    const { name, engine, user, socket } = this.#search;
    const exec = [...engine, 'exec', '-i', ...(user ? ['-u', user] : []), container];
    return { name: `${name}.${container}`, exec, socket };
  }

  #report(state: SourceStatus['state'], message: string | undefined): void {
    if (message === this.trouble?.message) return;
    this.trouble =
      message === undefined ? undefined : { name: this.#search.name, state, message, remote: true };
    this.#events.statusChanged();
  }
}
