import type { World } from './world.ts';

/** Runs `beckon doctor`. `of` gives one check's findings, each as "state: message fix". */
export async function consult(world: World, { flags = [] as string[], env = {} } = {}) {
  const { exitCode, stdout, stderr } = await world.beckon(['doctor', '--json', ...flags], { env });
  if (!stdout) throw new Error(stderr);
  const { ok, findings } = JSON.parse(stdout) as { ok: boolean; findings: Record<string, string>[] };
  const of = (name: string) =>
    findings
      .filter(({ check }) => check === name)
      .map(({ state, message, fix = '' }) => `${state}: ${message} ${fix}`.trim())
      .join('\n');
  return { exitCode, ok, findings, of };
}
