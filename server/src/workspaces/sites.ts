import { dirname, join } from 'node:path';
import type { RelayParts } from '../cli/relay-parts.ts';
import type { Router } from '../http/router.ts';
import type { Rooms, Site } from '../launch/site.ts';
import { FarMachine } from '../machines/far.ts';
import { type Machine, OutOfReach } from '../machines/machine.ts';
import type { Room, RoomEvent, WorkspaceApi } from './api.ts';
import { Door } from './door/door.ts';
import { narrowApp, reporterIn } from './door/narrow-app.ts';
import { DOOR_PORT, PROGRAM, SSH_AGENT_SOCKET } from './door/wire.ts';
import { AGENT_HOME, sourceOf } from './places.ts';
import { hasRecord } from './record.ts';

/** The workspaces, as places to launch agents in. Each that runs has a door to the relay. */
export class Sites implements Rooms {
  readonly #parts: RelayParts;
  readonly #workspaces: WorkspaceApi;
  readonly #proxyRoutes: Router;
  readonly #doors = new Map<string, Door>();

  constructor(parts: RelayParts, workspaces: WorkspaceApi, proxyRoutes: Router) {
    this.#parts = parts;
    this.#workspaces = workspaces;
    this.#proxyRoutes = proxyRoutes;
  }

  /** One whose record cannot be read is out of reach, and not gone. */
  find(name: string): Site | undefined {
    const room = () => this.#room(name);
    if (!room() && !hasRecord(this.#parts.settings.home, name)) return undefined;
    const machine = this.machineOf(name);
    const program = join(machine.stateFolder, PROGRAM);
    return {
      machine,
      server: { name: sourceOf(name) },
      get isStopped() {
        return room()?.status === 'stopped';
      },
      get outOfMemoryAt() {
        return room()?.outOfMemoryAt;
      },
      relayUrl: `http://127.0.0.1:${DOOR_PORT}/`,
      askHuman: { command: ['node', program, 'mcp'] },
      equip: async () => {
        this.#running(name);
        await this.#doors.get(name)?.opened();
        const { stdout: path } = await machine.run(['printenv', 'PATH']);
        const folder = dirname(program);
        return {
          PATH: path.split(':').includes(folder) ? path : `${path}:${folder}`,
          SSH_AUTH_SOCK: join(machine.stateFolder, SSH_AGENT_SOCKET),
        };
      },
    };
  }

  ofSource(source: string): string | undefined {
    return this.#workspaces.list().find((room) => room.source === source)?.name;
  }

  machineOf(workspace: string): Machine {
    const prefix = () => this.#running(workspace).exec;
    return new FarMachine({ workspace, home: AGENT_HOME, prefix }, this.#parts.env);
  }

  follow({ change, room: { name } }: RoomEvent): void {
    void this.#doors.get(name)?.close();
    this.#doors.delete(name);
    if (change === 'started') this.#openDoor(name);
    // Whoever asked from inside has ended with the container.
    else this.#parts.core.gateway.endAllOf(reporterIn(name));
  }

  #openDoor(name: string): void {
    const { core, settings, env, warn } = this.#parts;
    const app = narrowApp(name, { gateway: core.gateway, proxyRoutes: this.#proxyRoutes, warn });
    const sshAgent = settings.workspaces.sshAgent.includes(name) ? env.SSH_AUTH_SOCK : undefined;
    const machine = new FarMachine(
      { workspace: name, home: AGENT_HOME, prefix: () => this.#workspaces.room(name).exec },
      env,
    );
    this.#doors.set(name, new Door({ machine, app, sshAgent, env, warn }));
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#doors.values()].map((door) => door.close()));
  }

  #room(name: string): Room | undefined {
    return this.#workspaces.list().find((room) => room.name === name);
  }

  #running(name: string): Room {
    const room = this.#room(name);
    if (room?.isRunning && room.status === 'running') return room;
    throw new OutOfReach(`The workspace ${name} ${standingOf(room)}`);
  }
}

function standingOf(room: Room | undefined): string {
  if (room?.status === 'stopped' || room?.status === 'stopping') return 'is stopped. Start it to go on.';
  if (room?.status === 'destroying') return 'is being destroyed.';
  if (!room || room.status === 'error') return 'does not run. The Workspaces view says why.';
  return `is ${room.status}, which will not take long.`;
}
