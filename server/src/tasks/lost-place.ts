import { ended, type Run, type TaskRecord } from './record.ts';
import type { Workshop } from './workshop.ts';

/** Its workspace was destroyed, and its record does not say so yet. */
export function hasLostPlace({ rooms }: Workshop, { place }: TaskRecord): boolean {
  return place?.workspace !== undefined && place.state !== 'removed' && !rooms.find(place.workspace);
}

/** What was committed has left the workspace already, so such an approval goes on. */
export function withoutPlace(task: TaskRecord): Partial<TaskRecord> {
  const { place, approval, status, runs } = task;
  if (!place) return {};
  const close = (run: Run): Run => ({ ...run, state: 'complete', endedAt: run.endedAt ?? Date.now() });
  const gone = { place: { ...place, state: 'removed' }, runs: runs.map(close) } as const;
  if (status === 'done' || (approval && approval.step !== 'commit')) return gone;
  const message = `The workspace ${place.workspace} was destroyed, and the task's files with it.`;
  return { ...ended(task, 'failed', { kind: 'agent', message }), ...gone };
}
