import type { RelayParts } from '../cli/relay-parts.ts';
import type { Router } from '../http/router.ts';
import type { RoomEvent, WorkspaceApi } from './api.ts';
import { Recycler } from './recycling/recycler.ts';
import { Sites } from './sites.ts';
import { findUnpushed } from './unpushed.ts';

/** Ties the workspaces to what works in them: projects, tasks and agents. Make it before any workspace is looked at. */
export class Tenancy {
  readonly #parts: RelayParts;
  readonly #workspaces: WorkspaceApi;
  readonly #sites: Sites;
  readonly #recyclers = new Map<string, Recycler>();

  constructor(parts: RelayParts, workspaces: WorkspaceApi, proxyRoutes: Router) {
    const { launch, projects } = parts;
    this.#parts = parts;
    this.#workspaces = workspaces;
    this.#sites = new Sites(parts, workspaces, proxyRoutes);
    launch.useRooms(this.#sites);
    const { facts } = workspaces;
    facts.projects = (name) => projects.list().flatMap((one) => (one.workspace === name ? one.name : []));
    facts.recycling = (name) => this.#recyclers.get(name)?.view ?? null;
    facts.unpushed = (room) => findUnpushed(parts, room, this.#sites.machineOf(room.name));
    projects.subscribe(() => workspaces.changed());
    workspaces.subscribe((event) => this.#follow(event));
  }

  async stop(): Promise<void> {
    await Promise.all([this.#sites, ...this.#recyclers.values()].map((part) => part.stop()));
  }

  #follow(event: RoomEvent): void {
    const { settings, tasks } = this.#parts;
    const { name } = event.room;
    this.#sites.follow(event);
    // A relay that may start no agent could not bring any back.
    const recycles = settings.workspaces.recycleMs > 0 && !settings.readOnly && settings.input === 'all';
    if (event.change === 'started' && recycles && !this.#recyclers.has(name))
      this.#recyclers.set(
        name,
        new Recycler(name, this.#sites.machineOf(name), this.#workspaces, this.#parts),
      );
    if (event.change === 'destroyed') {
      void this.#recyclers.get(name)?.stop();
      this.#recyclers.delete(name);
    }
    // The status follows the event, once the operation has come to its end.
    const settled = event.change === 'destroyed' ? Promise.resolve() : this.#workspaces.settled(name);
    void settled.catch(() => undefined).then(() => tasks.workspacesChanged());
  }
}
