import type { RelayParts } from '../cli/relay-parts.ts';
import type { Router } from '../http/router.ts';
import type { Room, RoomEvent, RoomFacts, WorkspaceApi } from './api.ts';
import type { Fleet } from './fleet.ts';
import { storedWorkspaces, unknownWorkspace } from './places.ts';
import { workspaceRoutes } from './routes.ts';
import type { Tenancy } from './tenancy.ts';

/** Stands for the fleet, whose code is loaded only where there is a workspace, or one is about to be made. */
export class WorkspaceFeature implements WorkspaceApi {
  readonly routes: Router;
  readonly facts: RoomFacts = {
    projects: () => [],
    recycling: () => null,
    unpushed: async () => ({ work: [], unchecked: 'Its repositories were not looked at.' }),
  };
  readonly #parts: RelayParts;
  readonly #proxyRoutes: Router;
  readonly #listeners = new Set<(event: RoomEvent) => void>();
  #loading: Promise<Fleet> | undefined;
  #fleet: Fleet | undefined;
  #tenancy: Tenancy | undefined;

  /** `proxyRoutes` are those of the API proxy's calls, which a workspace reaches too. */
  constructor(parts: RelayParts, proxyRoutes: Router) {
    this.#proxyRoutes = proxyRoutes;
    this.#parts = parts;
    const list = () => this.#fleet?.views() ?? [];
    this.routes = workspaceRoutes({ list, load: () => this.#load() }, parts.settings.input);
  }

  /** Called before the tasks are started, so that they find their rooms. */
  async start(): Promise<void> {
    if (storedWorkspaces(this.#parts.settings.home).length > 0) await this.#load();
  }

  list(): Room[] {
    return this.#fleet?.keepers().map((keeper) => keeper.room) ?? [];
  }

  room(name: string): Room {
    return this.#keeper(name).room;
  }

  async settled(name: string): Promise<Room> {
    await this.#keeper(name).settled();
    return this.room(name);
  }

  async restart(name: string): Promise<void> {
    await this.#keeper(name).restart();
  }

  subscribe(listener: (event: RoomEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  changed(): void {
    this.#parts.publish({ event: 'workspaces_update' });
  }

  /** The containers go on. */
  async stop(): Promise<void> {
    const fleet = await this.#loading?.catch(() => undefined);
    await Promise.all([fleet?.stop(), this.#tenancy?.stop()]);
  }

  #keeper(name: string): ReturnType<Fleet['keeper']> {
    if (!this.#fleet) throw unknownWorkspace(name, []);
    return this.#fleet.keeper(name);
  }

  #tell(event: RoomEvent): void {
    for (const listener of this.#listeners) {
      try {
        listener(event);
      } catch (error) {
        this.#parts.warn(`workspace ${event.room.name}: ${(error as Error).message}`);
      }
    }
  }

  #load(): Promise<Fleet> {
    this.#loading ??= Promise.all([import('./fleet.ts'), import('./tenancy.ts')]).then(
      async ([{ Fleet }, { Tenancy }]) => {
        this.#tenancy = new Tenancy(this.#parts, this, this.#proxyRoutes);
        this.#fleet = new Fleet(this.#parts, this.facts, (event) => this.#tell(event));
        await this.#fleet.start();
        return this.#fleet;
      },
    );
    return this.#loading;
  }
}
