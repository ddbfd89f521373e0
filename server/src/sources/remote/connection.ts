import type { FarShell } from '../../core.ts';
import type { HostLink } from '../tmux/host.ts';
import { complaintIn } from './child.ts';
import { Link } from './link.ts';
import { setUp } from './scripts.ts';

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 30_000;
/** A connection that drops sooner than this counts as one more failure. */
const STEADY_MS = 10_000;
/** An unused link is tried this often, since it may die alone, as when a router forgets it. */
const HEARTBEAT_MS = 5000;
const CLOCK_EVERY_MS = 60_000;
/** Its clock is read to the second, so a smaller difference is taken for none. */
const SAME_CLOCK_MS = 750;
/** A history in colour fits in the one, and a screen or a turn of output in the other. */
const MAX_ANSWER_BYTES = { slow: 32 * 2 ** 20, quick: 4 * 2 ** 20 };
const ARCHES: Readonly<Record<string, string>> = { x86_64: 'x64', aarch64: 'arm64' };

type LinkName = keyof typeof MAX_ANSWER_BYTES;

export interface ConnectionOptions {
  readonly exec: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  /** Names the folder on the far side. */
  readonly sign: string;
  rang(spool: string): void;
  lost(): void;
}

/** Doubles with each failure. Sources that dropped together do not all come back together. */
export function backOffMs(failures: number): number {
  return Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LAST_RETRY_MS) * (1 - Math.random() / 4);
}

/** The two links of a source, which stand and fall together. Without them, a script fails at once. */
export class Connection implements HostLink {
  /** For output, screens and keys. */
  readonly quick = this.#shell('quick');
  /** For listings, histories and files. */
  readonly slow = this.#shell('slow');
  absence: HostLink['absence'] = { state: 'connecting' };
  /** The private folder on the far side, in which the scripts run. */
  root = '';
  arch = '';
  clockAheadMs = 0;

  readonly #options: ConnectionOptions;
  #links: Partial<Record<LinkName, Link>> = {};
  #failures = 0;
  #connectedAt = 0;
  #clockReadAt = 0;
  #isCut = false;

  constructor(options: ConnectionOptions) {
    this.#options = options;
  }

  get retryInMs(): number {
    return backOffMs(this.#failures);
  }

  async connect(): Promise<void> {
    if (this.#isCut) throw new Error('the source is no longer watched');
    // In turn: a host that refuses gets one login to count, and the second can share the first's master.
    await this.#open('slow');
    await this.#open('quick');
    this.absence = undefined;
    this.#connectedAt = performance.now();
  }

  /** To be called every few seconds. */
  tend(): void {
    const now = performance.now();
    if (now - this.#connectedAt > STEADY_MS) this.#failures = 0;
    const isUnused = now - (this.#links.quick?.usedAt ?? now) >= HEARTBEAT_MS;
    if (now - this.#clockReadAt >= CLOCK_EVERY_MS) this.readClock().catch(() => {});
    else if (isUnused) this.quick.run(':').catch(() => {});
  }

  async readClock(): Promise<void> {
    this.#setClock((await this.quick.run('date +%s')).output.toString());
  }

  drop(reason: string): void {
    const links = Object.values(this.#links);
    if (links.length === 0) return;
    this.#links = {};
    this.#failures++;
    this.absence = { state: 'unreachable', message: reason };
    for (const link of links) link.end(reason);
    this.#options.lost();
  }

  cut(): void {
    this.#isCut = true;
    this.drop('the source is no longer watched');
  }

  #shell(name: LinkName): FarShell {
    return {
      run: (script) =>
        (this.absence ? undefined : this.#links[name]?.run(script)) ??
        Promise.reject(new Error(this.absence?.message ?? 'it is not connected yet')),
    };
  }

  async #open(name: LinkName): Promise<void> {
    const { exec, env, sign, rang } = this.#options;
    const ended = (reason: string): void => this.drop(reason);
    const link = new Link({ exec, env, maxAnswerBytes: MAX_ANSWER_BYTES[name], rang, ended });
    this.#links[name] = link;
    const { output, exitCode } = await link.runBare(setUp(sign, name));
    // Whatever a login prints stands before it.
    const said = output.subarray(-2000).toString().trimEnd().split('\n').at(-1) ?? '';
    const [, machine = '', seconds = '', root] = /^(\S*) (\d+) (\/.*)$/.exec(said) ?? [];
    if (exitCode !== 0 || root === undefined) this.drop(complaintIn(said) ?? 'its shell could not be set up');
    if (this.#links[name] !== link) throw new Error(this.absence?.message);
    this.root = root ?? '';
    this.arch = Object.hasOwn(ARCHES, machine) ? (ARCHES[machine] ?? '') : '';
    this.#setClock(seconds);
  }

  #setClock(seconds: string): void {
    const aheadMs = Number(seconds) * 1000 + 500 - Date.now();
    this.clockAheadMs = Math.abs(aheadMs) > SAME_CLOCK_MS ? aheadMs : 0;
    this.#clockReadAt = performance.now();
  }
}
