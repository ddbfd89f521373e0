import type { Task, TaskDiff } from '@beckon/shared/protocol/tasks';
import { spendInFull } from '@beckon/shared/usage/words';
import { age, duration, printable, printJson } from './output.ts';
import { callRelay } from './relay-client.ts';
import { printTable } from './table.ts';
import { type JsonFlag, taskPath } from './task-client.ts';
import { countsText, fileLine, printText, stateOf, summaryOf, testsText } from './task-text.ts';

const LABEL_WIDTH = 14;

export async function listTasks(flags: JsonFlag & { status?: string; project?: string }): Promise<void> {
  const { status, project, json } = flags;
  const query = new URLSearchParams({ ...(status && { status }), ...(project && { project }) });
  const tasks = await callRelay<Task[]>(`tasks?${query}`);
  const rowOf = (task: Task) => [task.id, task.project ?? '-', stateOf(task), age(task.time), task.title];
  if (json) printJson(tasks);
  else if (tasks.length === 0) console.log('There is no such task. `beckon task add` makes one.');
  else printTable([['ID', 'PROJECT', 'STATE', 'AGE', 'TASK'], ...tasks.map(rowOf)]);
}

export async function showTask(id: string, { json }: JsonFlag): Promise<void> {
  const task = await callRelay<Task>(taskPath(id));
  if (json) return printJson(task);
  const facts = Object.entries(factsOf(task)).flatMap(([label, value]) =>
    value ? label.padEnd(LABEL_WIDTH) + printable(value) : [],
  );
  const runs = task.sessions.map(
    (run) => `${run.phase} (${run.status}, ${duration(run.duration * 1000)})  ${run.summary}`,
  );
  const { msg, problem, tests } = task;
  const failure = tests?.state === 'failed' && tests.output;
  const document = task.sessions.findLast(({ artifact }) => artifact)?.artifact;
  const parts = [
    facts.join('\n'),
    msg,
    runs.join('\n'),
    document,
    failure,
    problem?.message,
    problem?.output,
  ];
  printText(parts.filter(Boolean).join('\n\n'));
}

function factsOf(task: Task): Record<string, string | null | undefined> {
  return {
    Task: task.id,
    State: stateOf(task),
    Budget: task.budget,
    Project: task.project,
    Agent: task.agent,
    Cost: task.usage && spendInFull(task.usage),
    Phases: task.phases.map((phase) => (phase === task.phase ? `[${phase}]` : phase)).join(' > '),
    Made: `${age(task.time)} ago, by ${task.device}`,
    'Fork of': task.parentTask,
    After: task.after.join(', '),
    Branch: task.branch,
    Workspace: task.workspace,
    Worktree: task.worktree,
    Pane: task.pane_id && `${task.pane_id} in ${task.tmuxSession}`,
    Skills: task.skills.join(', '),
    'MCP servers': task.mcps.join(', '),
    Changes: task.diff && countsText(task.diff),
    'Diff id': task.diff_id,
    Tests: testsText(task),
    Commit: task.commit,
    'Pull request': task.pull_request,
    'Possible now': task.actions.join(', '),
  };
}

export async function showDiff(
  id: string,
  file: string | undefined,
  { json, stat }: JsonFlag & { stat?: boolean },
): Promise<void> {
  const query = file === undefined ? '' : `?${new URLSearchParams({ file })}`;
  const diff = await callRelay<TaskDiff>(`${taskPath(id)}/diff${query}`);
  if (json) return printJson(diff);
  const more = file === undefined ? 'Name the file to see more.' : 'See the rest in the worktree.';
  for (const changed of stat ? [] : diff.files) {
    const parts = [
      fileLine(changed),
      changed.patch.replace(/\n$/, ''),
      changed.cut && `(Cut short. ${more})`,
    ];
    printText(`${parts.filter(Boolean).join('\n')}\n`);
  }
  printText(summaryOf(diff));
}
