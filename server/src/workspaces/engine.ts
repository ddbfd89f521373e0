import { execa } from 'execa';
import { LABEL } from './places.ts';

const TIMEOUT_MS = 60_000;
const MAX_OUTPUT_BYTES = 8 * 1024 * 1024;
export const NO_DOCKER =
  "Docker is not installed, or `docker` is not on the relay's PATH. Install Docker Engine, or only its client and set DOCKER_HOST.";

/** The parts of `docker inspect` that are read. */
export interface Container {
  readonly Name: string;
  readonly State: { readonly Running: boolean; readonly Restarting: boolean; readonly StartedAt: string };
  readonly Config: { readonly User: string };
  readonly Mounts: readonly { readonly Source?: string; readonly Destination: string }[];
  readonly NetworkSettings: { readonly Networks: Readonly<Record<string, unknown>> };
  readonly HostConfig: {
    readonly Privileged: boolean;
    readonly CapAdd: readonly string[] | null;
    readonly CapDrop: readonly string[] | null;
    readonly SecurityOpt: readonly string[] | null;
    readonly PidMode: string;
    readonly IpcMode: string;
    readonly Dns: readonly string[] | null;
    readonly Sysctls?: Readonly<Record<string, string>> | null;
    readonly Tmpfs?: Readonly<Record<string, string>> | null;
    readonly Memory: number;
    readonly CpuQuota: number;
    readonly NanoCpus: number;
    readonly PidsLimit: number | null;
  };
}

export interface Network {
  readonly Name: string;
  readonly Internal: boolean;
  readonly Options: Readonly<Record<string, string>> | null;
  readonly IPAM: { readonly Config: readonly { readonly Subnet?: string }[] | null };
}

/** The Docker engine, through its own client, which knows every kind of DOCKER_HOST. */
export class Engine {
  constructor(
    readonly env: NodeJS.ProcessEnv,
    readonly signal?: AbortSignal,
  ) {}

  /** Throws with the client's own words. */
  async run(args: readonly string[], input: string | Uint8Array = ''): Promise<string> {
    const { env, signal: cancelSignal } = this;
    const limits = { timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES, cancelSignal };
    const result = await execa('docker', args, { env, extendEnv: false, input, reject: false, ...limits });
    if (!result.failed) return result.stdout;
    if (result.code === 'ENOENT') throw new Error(NO_DOCKER);
    if (result.timedOut)
      throw new Error(`\`docker ${args[0]}\` got no answer in ${TIMEOUT_MS / 1000} seconds.`);
    const said = (result.stderr || result.stdout).trim().slice(0, 500);
    throw new Error(
      said || `\`docker ${args[0]}\` ended with ${result.signal ?? `status ${result.exitCode}`}.`,
    );
  }

  /** As the client finds it, in DOCKER_HOST or its current context. */
  async address(): Promise<string> {
    return this.env.DOCKER_HOST || this.run(['context', 'inspect', '--format', '{{.Endpoints.docker.Host}}']);
  }

  /** The containers of a workspace, by name. */
  async containers(owner: string): Promise<Map<string, Container>> {
    const ids = await this.#idsOf('container', owner);
    const found = ids.length > 0 ? await this.#inspect<Container>('container', ids) : [];
    return new Map(found.map((container) => [container.Name.slice(1), container]));
  }

  /** Without names, all that the engine has. */
  async networks(names?: readonly string[]): Promise<Network[]> {
    const wanted = names ?? words(await this.run(['network', 'ls', '--quiet']));
    return wanted.length > 0 ? this.#inspect('network', wanted) : [];
  }

  /** Removes by label, and so also what OpenTofu made and had no time to note. */
  async remove(owner: string, kinds: readonly ('container' | 'network' | 'volume')[]): Promise<void> {
    for (const kind of kinds) {
      const ids = await this.#idsOf(kind, owner);
      if (ids.length > 0) await this.run([kind, 'rm', ...(kind === 'container' ? ['--force'] : []), ...ids]);
    }
  }

  async #idsOf(kind: string, owner: string): Promise<string[]> {
    const all = kind === 'container' ? ['--all'] : [];
    return words(await this.run([kind, 'ls', ...all, '--quiet', '--filter', `label=${LABEL}=${owner}`]));
  }

  async #inspect<Found>(kind: string, names: readonly string[]): Promise<Found[]> {
    return JSON.parse(await this.run([kind, 'inspect', ...names]));
  }
}

function words(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}
