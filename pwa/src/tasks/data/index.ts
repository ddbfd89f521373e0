// All that the app knows of tasks. Loading this starts it.
import { conductorDrafts, taskDrafts } from '../../chat/task-drafts.ts';
import { access, taskNews } from '../../data/index.ts';
import { projectDrafts } from '../../projects/drafts.ts';
import { forgetQuotes, formDrafts, reviewDrafts } from './drafts.ts';
import { shareWithWorker } from './hand-over.ts';
import { taskOutbox } from './outbox.ts';
import { isOpen, taskQueue } from './queue.ts';
import { keepStored } from './records.ts';
import { tasks } from './tasks.ts';

export { taskRequests } from './requests.ts';
export { taskOutbox, tasks };

/** For signing out, which also takes what the person wrote. */
export async function forgetWriting(): Promise<void> {
  reviewDrafts.clear();
  formDrafts.clear();
  projectDrafts.clear();
  taskDrafts.clear();
  conductorDrafts.clear();
  await taskQueue.change((orders) => orders.clear());
}

function report(): void {
  const isInUse = tasks.all.length + tasks.projects.length + taskOutbox.entries.length > 0;
  if (isInUse && !taskNews.seen.get('any')) taskNews.seen.set('any', true);
  taskNews.report(tasks.all.filter(({ ready }) => ready).length, taskOutbox.entries.filter(isOpen).length);
}

tasks.subscribe(report);
taskOutbox.subscribe(report);
access.subscribe(() => access.paired || forgetQuotes());
tasks.start();
taskOutbox.start();
keepStored();
shareWithWorker();
