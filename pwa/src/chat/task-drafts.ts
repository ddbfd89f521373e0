import { StoredMap } from '@beckon/shared/ui/state/stored-map';
import type { Target } from './target.ts';

const MAX_DRAFTS = 200;

/** The chat bar's unsent tasks, by project. The one that has no project yet is under the empty name. */
class TaskDrafts extends StoredMap<string> {
  text(project: string): string {
    return this.get(project) ?? '';
  }

  write(project: string, text: string): void {
    if (text === '') this.delete(project);
    else this.set(project, text);
  }
}

export const taskDrafts = new TaskDrafts('chat-task', MAX_DRAFTS);
/** It has one, under the empty name. */
export const conductorDrafts = new TaskDrafts('chat-conductor', 1);
/** By task: what was written to it while it had no agent. */
export const waitingDrafts = new TaskDrafts('chat-waiting', MAX_DRAFTS);

/** For any target but a pane. */
export function draftsOf({ kind }: Target): TaskDrafts {
  if (kind === 'conductor') return conductorDrafts;
  return kind === 'task' ? waitingDrafts : taskDrafts;
}
