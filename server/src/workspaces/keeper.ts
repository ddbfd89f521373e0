import { isDeepStrictEqual } from 'node:util';
import type { Workspace } from '@beckon/shared/protocol/workspaces';
import type { Settings } from '../config/settings.ts';
import type { Core } from '../core.ts';
import { RelayError } from '../relay-error.ts';
import type { Room, RoomEvent } from './api.ts';
import { breachesOf } from './containment.ts';
import type { Container, Engine } from './engine.ts';
import { FirewallProbe } from './firewall-probe.ts';
import { InForce } from './in-force.ts';
import { bringUp, checkEngine, type Job, shutDown, tearDown } from './operations.ts';
import { AGENT_HOME, proxyOf, sourceOf } from './places.ts';
import { untilProxyListens } from './proxy-ready.ts';
import { containerOf, type WorkspaceRecord, writeRecord } from './record.ts';
import { deliverSecrets, secretFilesOf } from './secrets.ts';
import { explainEngine } from './tools.ts';

const MAX_PROGRESS_LINES = 40;
const MAX_LINE_LENGTH = 400;
const GONE =
  'Its container has been removed. Start the workspace to make it anew, around the volume that it had.';
const UNFINISHED = 'It is not fully provisioned. Start it to try again.';
const NO_PROXY =
  'Its proxy has stopped, so nothing in it reaches the internet. Start the workspace to mend that.';
const PROXY_GONE =
  'Its proxy has been removed, so nothing in it reaches the internet. Stop the workspace, and then start it.';

type Doing = NonNullable<WorkspaceRecord['doing']>;

const OPERATIONS: Record<Doing, (job: Job) => Promise<void>> = {
  provisioning: bringUp,
  starting: bringUp,
  stopping: shutDown,
  destroying: tearDown,
};

export interface KeeperParts {
  readonly core: Pick<Core, 'sources'>;
  readonly settings: Settings;
  readonly engine: Engine;
  /** The relay is stopping. */
  readonly signal: AbortSignal;
  readonly changed: () => void;
  readonly announce: (keeper: Keeper, change: RoomEvent['change']) => void;
  readonly warn: (message: string) => void;
}

/** What the last look at the engine found. */
interface Sighting {
  readonly status: 'starting' | 'running' | 'stopped' | 'error';
  readonly problem?: string;
}

/** One workspace. It does one thing at a time, and after each it looks at what the engine really has. */
export class Keeper {
  record: WorkspaceRecord;
  progress: string[];
  readonly firewall: FirewallProbe;
  readonly inForce: InForce;
  readonly #parts: KeeperParts;
  #seen: Sighting = { status: 'starting' };
  /** The start of the container that was checked and given its secrets. */
  #admitted: string | undefined;
  #secretsProblem: string | undefined;
  #isRecycling = false;
  #isGone = false;
  #isLookQueued = false;
  #operation = new AbortController();
  #queue: Promise<void> = Promise.resolve();

  constructor(record: WorkspaceRecord, parts: KeeperParts) {
    this.record = record;
    this.progress = record.failure?.progress ?? [];
    this.firewall = new FirewallProbe(parts.engine, record, parts.changed);
    this.inForce = new InForce(parts.settings);
    this.#parts = parts;
  }

  get status(): Workspace['status'] {
    if (this.record.doing) return this.record.doing;
    if (this.#isRecycling) return 'recycling';
    return this.record.failure && this.#seen.status !== 'running' ? 'error' : this.#seen.status;
  }

  get problem(): string | null {
    if (this.record.doing) return null;
    return this.record.failure?.problem ?? this.#seen.problem ?? this.#secretsProblem ?? null;
  }

  get room(): Room {
    const { name } = this.record;
    const container = containerOf(this.record);
    const place = { name, container, source: sourceOf(name), exec: ['docker', 'exec', '-i', container] };
    const state = { status: this.status, isRunning: this.#admitted !== undefined, startedAt: this.#admitted };
    const outOfMemoryAt = this.record.lastKill ? Number(this.record.lastKill) / 1e6 : undefined;
    return { ...place, home: AGENT_HOME, ...state, outOfMemoryAt };
  }

  /** Whether another look might find it better, though the engine has told of no change. */
  get isAiling(): boolean {
    return this.#seen.status === 'error' || this.#secretsProblem !== undefined;
  }

  /** Once its source is added, finishes what was begun, by this relay or the one before. */
  resume(sourceAdded: Promise<void>): void {
    void this.#enqueue(() => sourceAdded);
    if (this.record.doing) this.#begin(this.record.doing);
    else this.look();
  }

  start(limits: WorkspaceRecord['limits']): void {
    if (!isDeepStrictEqual(limits, this.record.limits)) this.#setLimits(limits);
    if (this.status === 'starting' || this.status === 'provisioning') return;
    this.#requireRest('started');
    this.#begin(this.record.applied === undefined ? 'provisioning' : 'starting');
  }

  stop(): void {
    if (this.status === 'stopping') return;
    this.#requireRest('stopped');
    this.#begin('stopping');
  }

  /** It cuts off whatever else is being done. */
  destroy(): void {
    if (this.status === 'destroying') return;
    this.#operation.abort();
    this.#begin('destroying');
  }

  async restart(): Promise<void> {
    if (this.status !== 'running') throw this.#refusal('recycled');
    this.#isRecycling = true;
    this.#parts.changed();
    let failure: string | undefined;
    await this.#enqueue(async () => {
      await this.#close();
      await this.#parts.engine.run(['restart', this.room.container]).catch((error: Error) => {
        failure = error.message;
      });
      await this.#look();
      if (this.#admitted === undefined) failure ??= this.problem ?? 'It has stopped.';
    });
    this.#isRecycling = false;
    this.#parts.changed();
    if (failure)
      throw new RelayError('unreachable', `${this.record.name} could not be restarted. ${failure}`);
  }

  look(): void {
    if (this.#isLookQueued) return;
    this.#isLookQueued = true;
    void this.#enqueue(() => {
      this.#isLookQueued = false;
      return this.#look();
    });
  }

  async settled(): Promise<void> {
    for (let awaited: Promise<void> | undefined; awaited !== this.#queue; ) {
      awaited = this.#queue;
      await awaited;
    }
  }

  save(patch: Partial<WorkspaceRecord>): void {
    const record = { ...this.record, ...patch };
    if (!this.#isGone) writeRecord(this.#parts.settings.home, record);
    this.record = record;
    this.#parts.changed();
  }

  /** They take new containers, and what may be running is never made anew. */
  #setLimits(limits: WorkspaceRecord['limits']): void {
    this.#requireRest('given other limits');
    const { name, applied } = this.record;
    if (this.#seen.status !== 'stopped' && this.#seen.problem !== GONE && applied !== undefined)
      throw new RelayError('wrong_state', `Stop ${name} first: only then can its limits be changed.`);
    this.save({ limits });
  }

  #requireRest(done: string): void {
    if (this.record.doing || this.#isRecycling) throw this.#refusal(done);
  }

  #refusal(done: string): RelayError {
    return new RelayError(
      'wrong_state',
      `${this.record.name} cannot be ${done} while its status is ${this.status}.`,
    );
  }

  #enqueue(step: () => Promise<void>): Promise<void> {
    const { signal, warn } = this.#parts;
    this.#queue = this.#queue
      .then(() => (signal.aborted || this.#isGone ? undefined : step()))
      .catch((error: Error) => warn(`workspace ${this.record.name}: ${error.message}`));
    return this.#queue;
  }

  #begin(doing: Doing): void {
    this.save({ doing, failure: undefined });
    this.progress = [];
    this.#operation = new AbortController();
    const signal = AbortSignal.any([this.#parts.signal, this.#operation.signal]);
    void this.#enqueue(() => this.#perform(doing, signal));
  }

  async #perform(doing: Doing, signal: AbortSignal): Promise<void> {
    const { core, settings, engine, announce, warn } = this.#parts;
    const save = (patch: Partial<WorkspaceRecord>): void => {
      signal.throwIfAborted();
      this.save(patch);
    };
    try {
      signal.throwIfAborted();
      if (doing === 'destroying' || doing === 'stopping') await this.#close();
      const report = (line: string): void => this.#report(line);
      await OPERATIONS[doing]({ record: this.record, settings, engine, signal, save, report });
      if (doing === 'destroying') {
        await core.sources.remove(this.room.source);
        this.#isGone = true;
        return announce(this, 'destroyed');
      }
      this.progress = [];
    } catch (error) {
      if (signal.aborted) return;
      const problem = `${doing.charAt(0).toUpperCase()}${doing.slice(1)} failed. ${(error as Error).message}`;
      warn(`workspace ${this.record.name}: ${problem}`);
      this.record = { ...this.record, failure: { problem, progress: this.progress } };
    }
    await this.#look();
    if (signal.aborted) return;
    // Also with a full disk, it is no longer being done.
    this.record = { ...this.record, doing: undefined };
    this.save({});
  }

  #report(line: string): void {
    this.progress = [...this.progress, line.slice(0, MAX_LINE_LENGTH)].slice(-MAX_PROGRESS_LINES);
    this.#parts.changed();
  }

  async #look(): Promise<void> {
    const seen = await this.#examine().catch(
      (error: Error): Sighting => ({ status: 'error', problem: error.message }),
    );
    if (this.#parts.signal.aborted) return;
    // Where the engine only cannot be reached, the agents may well run on, so their panes stay.
    if (seen.status === 'error') this.#dismiss();
    const isNews = seen.status !== this.#seen.status || seen.problem !== this.#seen.problem;
    this.#seen = seen;
    if (isNews) this.#parts.changed();
  }

  async #examine(): Promise<Sighting> {
    const { engine } = this.#parts;
    const name = containerOf(this.record);
    const found = await engine.containers(name).catch((error: Error) => {
      throw new Error(explainEngine(error.message));
    });
    const container = found.get(name);
    if (!container) await checkEngine(this.record, engine);
    if (!isUp(container)) await this.#close();
    if (this.record.applied === undefined) return { status: 'error', problem: UNFINISHED };
    if (!container) return { status: 'error', problem: GONE };
    if (!isUp(container)) return { status: 'stopped' };
    const hasProxy = isUp(found.get(proxyOf(name)));
    if (container.State.StartedAt !== this.#admitted) await this.#admit(container, hasProxy);
    else await this.#revisit(hasProxy);
    if (hasProxy) return { status: 'running' };
    return { status: 'running', problem: found.has(proxyOf(name)) ? NO_PROXY : PROXY_GONE };
  }

  async #revisit(hasProxy: boolean): Promise<void> {
    if (this.#secretsProblem) await this.#deliverSecrets();
    if (!hasProxy || this.#seen.problem === undefined) return;
    // The proxy is back, and without it the firewall could not be tried.
    await untilProxyListens(this.#parts.engine, this.record);
    await this.firewall.run();
  }

  /** At each start of the container, whoever made it. Nobody is told of it before it is known to be contained. */
  async #admit(container: Container, hasProxy: boolean): Promise<void> {
    const { core, engine, announce } = this.#parts;
    const { limits, template } = this.record;
    this.#dismiss();
    const breaches = breachesOf(
      container,
      await engine.networks(Object.keys(container.NetworkSettings.Networks)),
    );
    if (breaches.length > 0) {
      const fix = `Correct the template ${template}, and start the workspace again.`;
      const problem = `It was stopped, since it would not contain an agent: ${breaches.join('; ')}. ${fix}`;
      await shutDown({ record: this.record, engine });
      this.save({ applied: undefined, failure: { problem, progress: [] } });
      throw new Error(problem);
    }
    if (container.HostConfig.PidsLimit !== limits.processes)
      await engine.run(['update', '--pids-limit', String(limits.processes), containerOf(this.record)]);
    await Promise.all([
      hasProxy && untilProxyListens(engine, this.record),
      this.firewall.run(),
      this.#deliverSecrets(),
    ]);
    await core.sources.resume(this.room.source);
    this.#parts.signal.throwIfAborted();
    this.save({ hasRun: true, failure: undefined });
    this.#admitted = container.State.StartedAt;
    this.#seen = { status: 'running' };
    announce(this, 'started');
  }

  async #deliverSecrets(): Promise<void> {
    const { engine, settings, changed } = this.#parts;
    const files = secretFilesOf(this.record.name, settings.workspaces);
    const before = this.#secretsProblem;
    this.#secretsProblem = await deliverSecrets(engine, containerOf(this.record), files, settings.home);
    if (before !== this.#secretsProblem) changed();
  }

  /** Before a stop, this takes the panes' last output. */
  async #close(): Promise<void> {
    this.#dismiss();
    await this.#parts.core.sources.pause(this.room.source);
  }

  #dismiss(): void {
    if (this.#admitted === undefined) return;
    this.#admitted = undefined;
    this.#secretsProblem = undefined;
    this.#seen = { status: 'starting' };
    this.#parts.announce(this, 'stopped');
  }
}

function isUp(container: Container | undefined): boolean {
  return container?.State.Running === true && !container.State.Restarting;
}
