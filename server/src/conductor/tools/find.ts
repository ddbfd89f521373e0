import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import { RelayError } from '../../relay-error.ts';
import type { Podium } from '../podium.ts';

export function findTask({ tasks }: Podium, id: string): Task {
  const task = tasks.list().find((one) => one.id === id.toLowerCase());
  if (task) return task;
  throw new RelayError('not_found', `There is no task ${JSON.stringify(id)}.`);
}

/** A task's id stands for the pane of its agent. */
export function findPane(podium: Podium, id: string): Pane {
  if (!/^t-\d+$/i.test(id)) return podium.core.panes.get(id);
  const { uid } = findTask(podium, id);
  if (uid) return podium.core.panes.get(uid);
  throw new RelayError('not_found', `${id} has no agent now.`);
}
