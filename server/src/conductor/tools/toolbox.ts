import { describeIssues } from '../../http/describe-issues.ts';
import { RelayError } from '../../relay-error.ts';
import { raiseNeed } from '../needs.ts';
import type { Podium } from '../podium.ts';
import { linkToPane, linkToTask } from '../subjects.ts';
import { type Input, TOOLS, type ToolName } from './definitions.ts';
import { findPane, findTask } from './find.ts';
import { answer, message } from './pane-acts.ts';
import { listPanes, listTasks, readPane, readPolicy, readTask } from './reading.ts';
import { approveTask, forkTask, routeMessage, startTasks } from './task-acts.ts';

type Tool<Name extends ToolName> = (
  podium: Podium,
  input: Input<Name>,
  callId: string,
) => object | Promise<object>;

const TOOLBOX: { [Name in ToolName]: Tool<Name> } = {
  list_panes: listPanes,
  read_pane: readPane,
  list_tasks: listTasks,
  read_task: readTask,
  read_policy: readPolicy,
  read_notes: ({ folder }) => ({ notes: folder.read('notes') }),
  write_notes({ folder, store }, { text }) {
    folder.write('notes', text);
    store.update({});
    return { saved: true };
  },
  answer,
  message,
  route_message: routeMessage,
  start_tasks: startTasks,
  fork_task: forkTask,
  approve_task: approveTask,
  escalate(podium, { text, pane, task }) {
    const panes = pane ? [linkToPane(findPane(podium, pane))] : [];
    const tasks = task ? [linkToTask(findTask(podium, task))] : [];
    const links = [...panes, ...tasks.filter((link) => link.task !== panes[0]?.task)];
    return {
      result: raiseNeed(podium, text, links) ? 'It is raised.' : 'The user has been told this already.',
    };
  },
};

/** A call that is repeated with its id acts once. */
export async function useTool(podium: Podium, name: string, input: unknown, callId: string): Promise<object> {
  if (!Object.hasOwn(TOOLS, name))
    throw new RelayError('not_found', `There is no tool ${JSON.stringify(name.slice(0, 100))}.`);
  const parsed = TOOLS[name as ToolName].input.safeParse(input);
  if (!parsed.success) throw new RelayError('invalid', describeIssues(parsed.error.issues));
  const tool = TOOLBOX[name as ToolName] as Tool<ToolName>;
  return tool(podium, parsed.data, `conductor-${callId}`);
}
