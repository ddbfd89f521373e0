import type { WorkspaceSetup } from '@beckon/shared/protocol/workspaces';
import { execa } from 'execa';
import { type Engine, NO_DOCKER } from './engine.ts';
import { NO_TOFU } from './tofu.ts';

export type Tool = WorkspaceSetup['tools'][number];

const TOFU_TIMEOUT_MS = 30_000;
/** The first whose `init` has `-json`. */
const OLDEST_TOFU = [1, 7, 0];

interface EngineVersion {
  readonly Version: string;
  readonly Components?: readonly { Name: string; Version: string }[];
}

export async function checkTools(engine: Engine): Promise<Tool[]> {
  const [docker, tofu] = await Promise.all([checkDocker(engine), checkTofu(engine.env)]);
  return [...docker, tofu];
}

/** The ways out of a container that 1.2.8 closed were closed in the next two lines by 1.3.3 and 1.4.0-rc.3. */
export function isEscapable(runcVersion: string): boolean {
  if (/^v?1\.4\.0[-~]rc\.?[12]\b/.test(runcVersion)) return true;
  return isBelow(runcVersion, /^v?1\.3\./.test(runcVersion) ? [1, 3, 3] : [1, 2, 8]);
}

async function checkDocker(engine: Engine): Promise<Tool[]> {
  try {
    const server: EngineVersion = JSON.parse(await engine.run(['version', '--format', '{{json .Server}}']));
    const runc = server.Components?.filter(({ Name }) => Name === 'runc') ?? [];
    return [
      { name: 'Docker', version: server.Version, problem: null },
      ...runc.map(({ Version }) => runcOf(Version)),
    ];
  } catch (error) {
    return [{ name: 'Docker', version: null, problem: explainEngine((error as Error).message) }];
  }
}

export function explainEngine(said: string): string {
  if (said === NO_DOCKER) return said;
  const fix = /permission denied/i.test(said)
    ? "Add the relay's user to the group docker, or point DOCKER_HOST at a socket proxy."
    : 'Start it, or point DOCKER_HOST at one that runs.';
  return `The Docker engine cannot be used. ${fix} Docker says: ${said}`;
}

function runcOf(version: string): Tool {
  const warning = `runc ${version} has known ways out of a container. Update it to 1.2.8, 1.3.3, 1.4.0 or later.`;
  return { name: 'runc', version, problem: null, ...(isEscapable(version) && { warning }) };
}

async function checkTofu(env: NodeJS.ProcessEnv): Promise<Tool> {
  const options = { env, extendEnv: false, reject: false, timeout: TOFU_TIMEOUT_MS };
  const { code, stdout, stderr } = await execa('tofu', ['version'], options);
  const version = /^OpenTofu v(\S+)/m.exec(stdout ?? '')?.[1];
  const tool = { name: 'OpenTofu', version: version ?? null };
  if (code === 'ENOENT') return { ...tool, problem: NO_TOFU };
  if (!version) return { ...tool, problem: `\`tofu version\` names no version. ${stderr ?? ''}`.trim() };
  const tooOld = `OpenTofu ${version} is too old. Update it to ${OLDEST_TOFU.join('.')} or later.`;
  return { ...tool, problem: isBelow(version, OLDEST_TOFU) ? tooOld : null };
}

function isBelow(version: string, least: readonly number[]): boolean {
  const numbers = version.match(/\d+/g)?.map(Number) ?? [];
  const differences = least.map((number, index) => (numbers[index] ?? 0) - number);
  return (differences.find((difference) => difference !== 0) ?? 0) < 0;
}
