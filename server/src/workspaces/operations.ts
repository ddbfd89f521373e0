import { rmSync } from 'node:fs';
import type { Settings } from '../config/settings.ts';
import { blueprintOf } from './blueprint.ts';
import type { Engine } from './engine.ts';
import { proxyOf } from './places.ts';
import { containerOf, folderOf, type WorkspaceRecord } from './record.ts';
import { templateFolder } from './templates.ts';
import { providersFolder, Tofu } from './tofu.ts';

// Each of these can be cut off at any point, and run again from its start.

export interface Job {
  readonly record: WorkspaceRecord;
  readonly settings: Settings;
  readonly engine: Engine;
  readonly signal: AbortSignal;
  readonly save: (patch: Partial<WorkspaceRecord>) => void;
  readonly report: (line: string) => void;
}

/** Starts the containers. If they are missing or outdated they are made anew, around the same volume. */
export async function bringUp(job: Job): Promise<void> {
  const { record, settings, engine, save } = job;
  const container = containerOf(record);
  const both = [proxyOf(container), container];
  const found = await engine.containers(container);
  const isWhole = both.every((name) => found.has(name));
  // What runs is never made anew: that would end its agents.
  const isInUse = record.applied !== undefined && found.get(container)?.State.Running;
  if (isInUse && !isWhole)
    throw new Error('Its proxy has been removed. Stop the workspace, and then start it.');
  const blueprint = isInUse ? undefined : blueprintOf(record, settings.workspaces, settings.home);
  if (!blueprint || (isWhole && blueprint.fingerprint === record.applied))
    return void (await engine.run(['start', ...new Set([...both, ...found.keys()])]));

  const tofu = await openTofu(job, found.size > 0);
  save({ doing: 'provisioning', applied: undefined });
  await tofu.prepare(blueprint);
  await engine.remove(container, ['container', 'network']);
  await tofu.apply(templateFolder(settings.home, record.template));
  save({ applied: blueprint.fingerprint });
}

export async function shutDown({ record, engine }: Pick<Job, 'record' | 'engine'>): Promise<void> {
  const found = await engine.containers(containerOf(record));
  if (found.size > 0) await engine.run(['stop', ...found.keys()]);
}

export async function tearDown(job: Job): Promise<void> {
  const { record, engine, report } = job;
  const container = containerOf(record);
  const tofu = await openTofu(job, (await engine.containers(container)).size > 0);
  report('Removing the containers…');
  await engine.remove(container, ['container']);
  if (tofu.hasState) {
    // A template that never worked must not make its workspace last for ever.
    await tofu.destroy().catch((error: Error) => {
      if (record.applied !== undefined || job.signal.aborted) throw error;
    });
  }
  await engine.remove(container, ['container', 'network', 'volume']);
  // They are there only if a build was cut off.
  await engine.run(['image', 'rm', container, proxyOf(container)]).catch(() => undefined);
}

export function removeFolders(home: string, name: string): void {
  for (const folder of [providersFolder(home, name), folderOf(home, name)])
    rmSync(folder, { recursive: true, force: true });
}

/** On another engine OpenTofu would find nothing, and forget the volume that holds the work. */
export async function checkEngine({ engine: known, hasRun }: WorkspaceRecord, engine: Engine): Promise<void> {
  const address = await engine.address();
  if (address === known || !hasRun) return;
  const fix = 'Start the relay with that DOCKER_HOST.';
  throw new Error(`It was made on the engine at ${known}, and is not on the one at ${address}. ${fix}`);
}

async function openTofu(job: Job, isOnThisEngine: boolean): Promise<Tofu> {
  const { record, settings, engine, signal, report, save } = job;
  if (!isOnThisEngine) await checkEngine(record, engine);
  const address = await engine.address();
  save({ engine: address });
  return new Tofu({
    home: settings.home,
    name: record.name,
    env: engine.env,
    engine: address,
    signal,
    report,
  });
}
