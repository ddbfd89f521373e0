import type { Diff, DiffCounts, DiffFile } from '@beckon/shared/protocol/diff';
import type { Task } from '@beckon/shared/protocol/tasks';
import { counted, printable, printJson } from './output.ts';
import type { JsonFlag } from './task-client.ts';

const MARKS = { added: 'A', modified: 'M', deleted: 'D', renamed: 'R' } as const;

/** Unable to drive the terminal, but with its tabs: they are part of code. */
export function printText(text: string): void {
  console.log(text.replace(/\r$/gm, '').replace(/[^\t\n]+/g, printable));
}

export function stateOf(task: Task): string {
  const { status, outcome, approval, waits_for, held_by, after, ready, agentStatus, phase } = task;
  if (outcome) return outcome.replace('_', ' ');
  if (task.workspace_stopped) return 'waits for its workspace to be started';
  if (approval) return approval === 'held' ? 'held before the push' : 'being approved';
  if (held_by.length > 0) return `held by ${held_by.join(', ')}`;
  if (waits_for === 'tasks') return `after ${after.join(', ')}`;
  if (waits_for === 'reply') return 'your turn';
  if (waits_for === 'budget') return 'waits for room in a budget';
  if (waits_for === 'place') return 'waits for a place';
  if (agentStatus === 'waiting') return 'has a question';
  return ready && status === 'planning' ? `${phase} ready` : status;
}

export function countsText({ files, added, removed }: DiffCounts): string {
  return `${counted(files, 'file')}, +${added} -${removed}`;
}

export function fileLine({ status, path, old_path, binary, added, removed, note }: DiffFile): string {
  const name = old_path ? `${old_path} -> ${path}` : path;
  const size = binary ? 'binary' : `+${added} -${removed}`;
  return printable([MARKS[status], name, size, note].filter(Boolean).join('  '));
}

export function summaryOf({ files, counts, diff_id }: Diff): string {
  const more = counts.files > files.length ? [`and ${counts.files - files.length} more`] : [];
  return [...files.map(fileLine), ...more, `${countsText(counts)}. Diff id: ${diff_id}`].join('\n');
}

export function testsText({ tests }: Task): string | undefined {
  return tests ? `${tests.state}${tests.outdated ? ', before the last change' : ''}` : undefined;
}

/** How a task stands after a command. */
export function report(task: Task, { json }: JsonFlag): void {
  if (json) printJson(task);
  else printText(reportText(task));
}

export function reportText(task: Task): string {
  const { id, project, problem, pull_request } = task;
  const line = `${id}${project ? ` in ${project}` : ''}: ${stateOf(task)}`;
  const budget = task.waits_for === 'budget' && task.budget;
  return [line, budget, pull_request, problem?.message, problem?.output].filter(Boolean).join('\n');
}
