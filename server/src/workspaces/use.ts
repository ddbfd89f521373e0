import type { Workspace } from '@beckon/shared/protocol/workspaces';
import type { Engine } from './engine.ts';

export type Use = NonNullable<Workspace['use']>;

const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

/** One call for all. The engine leaves out of the memory the cached files that the kernel would give up first. */
export async function measureUse(engine: Engine, containers: readonly string[]): Promise<Map<string, Use>> {
  const format = '{{.Name}} {{.CPUPerc}} {{.PIDs}} {{.MemUsage}}';
  const said = await engine.run(['stats', '--no-stream', '--format', format, ...containers]);
  const uses = new Map<string, Use>();
  for (const [, name = '', cpu, processes, amount, unit = ''] of said.matchAll(
    /^(\S+) ([\d.]+)% (\d+) ([\d.]+)(\w+) /gm,
  )) {
    const memory_bytes = Math.round(Number(amount) * 1024 ** UNITS.indexOf(unit));
    if (memory_bytes > 0)
      uses.set(name, { memory_bytes, cpu_percent: Number(cpu), processes: Number(processes) });
  }
  return uses;
}
