import type { MemorySettings } from '../config/monitoring.ts';
import type { CoreOptions } from '../core.ts';
import { Alerts } from './alerts.ts';
import { linuxKernel } from './kernel.ts';
import { treeReader } from './process-trees.ts';
import { MemoryWatch, type WatchParts } from './watch.ts';

/** Needed before the core starts, since every view of a pane shows its memory. */
export function openMemoryWatch(
  { database, env, warn }: CoreOptions,
  { alertBytes, checkMs }: MemorySettings,
  raised: WatchParts['raised'],
): MemoryWatch {
  const alerts = new Alerts(database, alertBytes, warn);
  return new MemoryWatch({
    alerts,
    readTrees: treeReader(env),
    kernel: linuxKernel(env),
    checkMs,
    raised,
    warn,
  });
}
