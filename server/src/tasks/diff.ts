import type { TaskDiff } from '@beckon/shared/protocol/tasks';
import { readDiff } from '../changes/read-diff.ts';
import { OutOfReach } from '../machines/machine.ts';
import { proposedMessage } from './decisions.ts';
import { hasFolder, type TaskRecord } from './record.ts';
import { commitMessageOf } from './wording.ts';
import { readChanges } from './work.ts';
import { filesAt, type Workshop } from './workshop.ts';

/** While its workspace is out of reach, a task shows its files as they were last seen. */
export async function diffOf(
  shop: Workshop,
  id: string,
  file: string | undefined,
  refreshOffer: () => Promise<TaskRecord>,
): Promise<TaskDiff> {
  let task = shop.store.get(id);
  const isFixed = task.approval !== undefined || (task.commit !== undefined && task.status === 'done');
  if (task.status === 'review' && !isFixed) task = (await inReach(refreshOffer())) ?? task;
  const isLive = task.status !== 'review' && !isFixed;
  const changes = (isLive && (await inReach(liveChanges(shop, task)))) || task.changes;
  const message = (await inReach(proposedMessage(shop, task))) ?? commitMessageOf(task.msg);
  const hold = task.approval?.hold ?? shop.projects.find(task.project ?? '')?.hold_push ?? false;
  if (!changes || !task.place?.git)
    return { diff_id: '', counts: { files: 0, added: 0, removed: 0 }, files: [], message, hold };
  return { ...(await readDiff(shop.git(task.place.git.repository), changes, { file })), message, hold };
}

async function liveChanges(shop: Workshop, task: TaskRecord): Promise<TaskRecord['changes']> {
  const isThere = hasFolder(task) && (await filesAt(shop, task.place).exists(task.place.folder));
  return isThere ? readChanges(shop, task) : undefined;
}

function inReach<Result>(reading: Promise<Result>): Promise<Result | undefined> {
  return reading.catch((error: Error) => {
    if (error instanceof OutOfReach) return undefined;
    throw error;
  });
}
