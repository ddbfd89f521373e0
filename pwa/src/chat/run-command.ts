import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import { ask } from '../components/bk-dialog.ts';
import { handOver, whyNotSend } from '../conductor/send.ts';
import { hrefOf, paneHref, router, taskHref } from '../router.ts';
import { hasChanges } from '../views/pane-tabs.ts';
import { type OwnName, parseOwn } from './commands.ts';
import { knownTasks } from './known-tasks.ts';
import { describeStatus } from './status.ts';

/** What a command is about, beside the task that is on screen. */
export interface Subject {
  readonly pane?: Pane;
  readonly project?: string;
}

/**
 * Runs one of Beckon's own commands. But for a message to the conductor, each only leads to where a thing is done.
 * Gives the reason if it cannot be run, and the text then stays in its field.
 */
export function runCommand(text: string, subject: Subject): string | undefined {
  const command = parseOwn(text);
  if (!command) return 'Beckon has no such command.';
  const { name, rest, takesText } = command;
  const { pane } = subject;
  const { view, id } = router.route;
  const task = knownTasks.get(pane ? pane.task : view === 'task' ? id : undefined);
  const passOn = pane ? ` To send it to the agent, write //${name}.` : '';
  if (rest && !takesText) return `/${name} takes no text.${passOn}`;
  if (name === 'status') {
    void ask({ title: 'Status', code: describeStatus(pane, task), action: 'Close', onlyTells: true });
    return undefined;
  }
  if (name === 'conductor' && rest) {
    const refusal = whyNotSend();
    if (!refusal) void handOver(rest);
    return refusal;
  }
  const address = addressOf(name, rest, subject, task);
  if (!address) return whyNot(name, pane, task) + passOn;
  location.assign(address);
  return undefined;
}

function addressOf(
  name: OwnName,
  rest: string,
  subject: Subject,
  task: Task | undefined,
): string | undefined {
  const { pane, project = task?.project ?? projectAround(pane) } = subject;
  if (name === 'sessions' || name === 'conductor') return hrefOf(name);
  if (name === 'new') return hrefOf('new-task', { msg: rest, project });
  if (name === 'diff') {
    if (task && (task.diff || !pane)) return taskHref(task.id, { tab: 'diff' });
    return pane && hasChanges(pane) ? paneHref(pane.uid, { tab: 'changes' }) : undefined;
  }
  if (name === 'fork' && task && knownTasks.neverForks(task)) return undefined;
  const isPossible = task?.actions.some((action) => action === name);
  return task && isPossible ? taskHref(task.id, { do: name, note: rest }) : undefined;
}

function whyNot(name: OwnName, pane: Pane | undefined, task: Task | undefined): string {
  if (name === 'diff') return pane ? 'This pane is not in a git folder.' : 'Open a task or a pane first.';
  if (!task) return `/${name} is for a task. Open one first.`;
  if (name !== 'fork') return `${task.id} has nothing to review now.`;
  return knownTasks.neverForks(task)
    ? `${task.agent} cannot fork a conversation.`
    : `${task.id} has no conversation to fork now.`;
}

function projectAround(pane: Pane | undefined): string | undefined {
  return knownTasks.projects.find(({ path }) => `${pane?.cwd}/`.startsWith(`${path}/`))?.name;
}
