import { setTimeout as sleep } from 'node:timers/promises';
import type {
  Firewall,
  NewLimits,
  NewWorkspace,
  Unpushed,
  Workspace,
  WorkspaceSetup,
} from '@beckon/shared/protocol/workspaces';
import type { RelayParts } from '../cli/relay-parts.ts';
import { RelayError } from '../relay-error.ts';
import { Agents } from './agents.ts';
import { alertsToShow } from './alerts.ts';
import type { RoomEvent, RoomFacts } from './api.ts';
import { Engine } from './engine.ts';
import { APPLY_COMMAND, firewallRules } from './firewall.ts';
import { Keeper } from './keeper.ts';
import { chooseLimits, draftRecord, freeNetwork } from './new-record.ts';
import { removeFolders } from './operations.ts';
import { unknownWorkspace } from './places.ts';
import { hasRecord, readRecords, type WorkspaceRecord, writeRecord } from './record.ts';
import { secretFilesOf } from './secrets.ts';
import { listTemplates } from './templates.ts';
import { checkTools } from './tools.ts';
import { Watch } from './watch.ts';

const MAX_WORKSPACES = 50;
/** How long the relay's start waits to learn which workspaces run. An engine that hangs must not hold it up. */
const FIRST_LOOK_MS = 3000;
/** Changes that come closer than this are told as one. */
const GATHER_MS = 150;

/** All the workspaces. */
export class Fleet {
  readonly #parts: RelayParts;
  readonly #facts: RoomFacts;
  readonly #tell: (event: RoomEvent) => void;
  readonly #end = new AbortController();
  readonly #engine: Engine;
  readonly #agents: Agents;
  readonly #keepers = new Map<string, Keeper>();
  #watch: Watch | undefined;
  #telling: NodeJS.Timeout | undefined;

  constructor(parts: RelayParts, facts: RoomFacts, tell: (event: RoomEvent) => void) {
    this.#parts = parts;
    this.#facts = facts;
    this.#tell = tell;
    this.#engine = new Engine(parts.env, this.#end.signal);
    this.#agents = new Agents(parts.core, () => this.#changed());
  }

  async start(): Promise<void> {
    const { settings, warn } = this.#parts;
    const keepers = readRecords(settings.home, warn).map((record) => this.#keep(record));
    const resting = keepers.filter(({ record }) => !record.doing);
    const patience = sleep(FIRST_LOOK_MS, undefined, { ref: false });
    await Promise.race([Promise.all(resting.map((keeper) => keeper.settled())), patience]);
  }

  keepers(): Keeper[] {
    return [...this.#keepers.values()].sort((a, b) => a.record.name.localeCompare(b.record.name));
  }

  keeper(name: string): Keeper {
    const keeper = this.#keepers.get(name);
    if (!keeper) throw unknownWorkspace(name, [...this.#keepers.keys()]);
    return keeper;
  }

  views(): Workspace[] {
    return this.keepers().map(({ record }) => this.view(record.name));
  }

  view(name: string): Workspace {
    const keeper = this.keeper(name);
    const { record, room, status, firewall, progress, problem } = keeper;
    const settings = this.#parts.settings.workspaces;
    return {
      name,
      status,
      template: record.template,
      created_at: record.createdAt,
      projects: this.#facts.projects(name),
      source: room.source,
      container: room.container,
      limits: record.limits,
      use: this.#watch?.useOf(keeper) ?? null,
      agents: this.#agents.in(name),
      ...keeper.inForce.view(record, status),
      secrets: Object.keys(secretFilesOf(name, settings)),
      firewall: room.isRunning ? firewall.state : 'unknown',
      progress,
      problem,
      alerts: alertsToShow(record),
      recycling: this.#facts.recycling(name),
    };
  }

  async setup(): Promise<WorkspaceSetup> {
    const { home, workspaces } = this.#parts.settings;
    const { limits, template, allowedDomains } = workspaces;
    const defaults = { ...limits, template, allowed_domains: [...allowedDomains] };
    return { tools: await checkTools(this.#engine), templates: listTemplates(home), defaults };
  }

  async create(request: NewWorkspace): Promise<Workspace> {
    const { settings } = this.#parts;
    const draft = draftRecord(request, settings);
    const problems = (await checkTools(this.#engine)).flatMap(({ problem }) => problem ?? []);
    if (problems.length > 0) throw new RelayError('missing_tool', problems.join(' '));
    const [engine, networks] = await Promise.all([this.#engine.address(), this.#engine.networks()]).catch(
      (error: Error) => {
        throw new RelayError('unreachable', `The engine's networks could not be listed. ${error.message}`);
      },
    );

    // Nothing is awaited from here until it is kept, so two requests get neither one name nor one network.
    if (hasRecord(settings.home, draft.name))
      throw new RelayError('wrong_state', `There is a workspace ${draft.name} already.`);
    if (this.#keepers.size >= MAX_WORKSPACES)
      throw new RelayError(
        'wrong_state',
        `There are ${MAX_WORKSPACES} workspaces already. Destroy one first.`,
      );
    const others = this.keepers().map(({ record }) => record);
    const network = freeNetwork(settings.workspaces.subnet, networks, others);
    const record: WorkspaceRecord = { ...draft, network, engine, doing: 'provisioning' };
    removeFolders(settings.home, record.name);
    writeRecord(settings.home, record);
    const { room } = this.#keep(record);
    this.#tell({ change: 'created', room });
    return this.view(record.name);
  }

  startOne(name: string, limits: NewLimits): Workspace {
    const keeper = this.keeper(name);
    keeper.start(chooseLimits(limits, keeper.record.limits));
    return this.view(name);
  }

  async unpushed(name: string): Promise<Unpushed> {
    const { record, room } = this.keeper(name);
    if (!record.hasRun) return { work: [], unchecked: null };
    return this.#facts.unpushed(room).catch((error: Error) => ({ work: [], unchecked: error.message }));
  }

  async firewall(name: string): Promise<Firewall> {
    const keeper = this.keeper(name);
    if (keeper.room.isRunning) await keeper.firewall.run();
    return { state: this.view(name).firewall, rules: firewallRules(), command: APPLY_COMMAND };
  }

  async destroy(
    name: string,
    { confirm, discard }: { confirm?: string; discard: boolean },
  ): Promise<Workspace> {
    const keeper = this.keeper(name);
    if (confirm !== name)
      throw new RelayError(
        'invalid',
        `Destroying ${name} deletes all its files. Give its name again: confirm=${name}`,
      );
    if (!discard && keeper.status !== 'destroying') {
      const { work, unchecked } = await this.unpushed(name);
      const loss =
        work.length > 0
          ? `has work that is not pushed: ${work.join('; ')}`
          : 'may have work that is not pushed';
      if (work.length > 0 || unchecked !== null)
        throw new RelayError('unpushed_work', `${name} ${loss}. ${unchecked ?? ''}`.trim());
    }
    keeper.destroy();
    return this.view(name);
  }

  async stop(): Promise<void> {
    this.#end.abort();
    this.#watch?.stop();
    this.#agents.stop();
    await Promise.all(this.keepers().map((keeper) => keeper.settled()));
    clearTimeout(this.#telling);
  }

  #keep(record: WorkspaceRecord): Keeper {
    const shared = { ...this.#parts, engine: this.#engine, changed: () => this.#changed() };
    const announce = (keeper: Keeper, change: RoomEvent['change']) => this.#announce(keeper, change);
    const keeper = new Keeper(record, { ...shared, signal: this.#end.signal, announce });
    this.#keepers.set(record.name, keeper);
    const { source, exec } = keeper.room;
    // Not paused unless it is known to be stopped: that would close the panes that the last relay knew.
    const added = this.#parts.core.sources.add({ name: source, exec }, { paused: !record.hasRun });
    this.#watch ??= new Watch({ ...shared, keepers: () => this.keepers() });
    keeper.resume(added);
    return keeper;
  }

  #announce(keeper: Keeper, change: RoomEvent['change']): void {
    if (change === 'stopped') this.#watch?.stopped(keeper);
    if (change === 'destroyed') this.#forget(keeper.record.name);
    this.#tell({ change, room: keeper.room });
    this.#changed();
  }

  #forget(name: string): void {
    removeFolders(this.#parts.settings.home, name);
    this.#keepers.delete(name);
    if (this.#keepers.size > 0) return;
    this.#watch?.stop();
    this.#watch = undefined;
  }

  #changed(): void {
    this.#telling ??= setTimeout(() => {
      this.#telling = undefined;
      this.#parts.publish({ event: 'workspaces_update' });
    }, GATHER_MS);
  }
}
