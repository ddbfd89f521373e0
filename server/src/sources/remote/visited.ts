import { existsSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import * as z from 'zod';
import { remotesPath, writePrivateFile } from '../../config/home.ts';
import type { RemoteServer } from '../../core.ts';
import { digest } from '../../terminal/steady.ts';

const MACHINE_ID = '/etc/machine-id';

const fileSchema = z.object({
  relay: z.string(),
  servers: z.array(z.object({ name: z.string(), exec: z.array(z.string()), socket: z.string().optional() })),
});

/** The remote sources on which this relay may have pipes, so that a later run can remove them. */
export class Visited {
  readonly #path: string;
  readonly #warn: (message: string) => void;
  /** Keeps its spools apart from those of another relay that watches the same machine. */
  readonly #relay: string;
  readonly #servers: Map<string, RemoteServer>;

  constructor(home: string, warn: (message: string) => void) {
    this.#path = remotesPath(home);
    this.#warn = warn;
    const { relay, servers } = read(this.#path) ?? { relay: nameOfRelay(home), servers: [] };
    this.#relay = relay;
    this.#servers = new Map(servers.map((server) => [server.name, server]));
  }

  all(): RemoteServer[] {
    return [...this.#servers.values()];
  }

  /** Another prefix may lead to the same server, so that is no part of it. Another socket never does. */
  signOf({ name, socket = '' }: RemoteServer): string {
    return digest(this.#relay, name, socket);
  }

  has(name: string): boolean {
    return this.#servers.has(name);
  }

  add(server: RemoteServer): void {
    if (JSON.stringify(this.#servers.get(server.name)) === JSON.stringify(server)) return;
    this.#servers.set(server.name, server);
    this.#save();
  }

  delete(name: string): void {
    if (this.#servers.delete(name)) this.#save();
  }

  #save(): void {
    try {
      writePrivateFile(this.#path, JSON.stringify({ relay: this.#relay, servers: this.all() }));
    } catch (error) {
      this.#warn(`the list of remote sources could not be saved: ${(error as Error).message}`);
    }
  }
}

/** It is kept, since a host's name may change. It is not random, so that a deleted state folder strands no pipes. */
function nameOfRelay(home: string): string {
  return digest(hostname(), home, existsSync(MACHINE_ID) ? readFileSync(MACHINE_ID, 'utf8') : '');
}

function read(path: string): z.infer<typeof fileSchema> | undefined {
  try {
    return fileSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}
