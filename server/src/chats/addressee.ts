import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import { fold } from '@beckon/shared/tasks/mentions';
import { hasEnded, labelOf, projectOf, windowOf } from '@beckon/shared/ui/pane-words';
import { RelayError } from '../relay-error.ts';

export type Addressee =
  | { readonly kind: 'conductor' }
  | { readonly kind: 'task'; readonly id: string }
  | { readonly kind: 'project'; readonly name: string }
  | { readonly kind: 'pane'; readonly pane: Pane };

export interface Directory {
  readonly panes: readonly Pane[];
  readonly tasks: readonly Pick<Task, 'id'>[];
  readonly projects: readonly { readonly name: string }[];
}

/** Splits `name: text`. The space keeps an address, a time or `lab:%3` in one piece. */
export function splitAddress(written: string): { name: string; text: string } | undefined {
  const [, name, text] = /^([^\n]{1,100}?):\s+(\S.*)$/s.exec(written.trim()) ?? [];
  return name && text ? { name: name.trim(), text } : undefined;
}

/** A name that fits several is refused: a guess would type into the wrong agent. */
export function findAddressee(name: string, { panes, tasks, projects }: Directory): Addressee | undefined {
  const isIt = (other: string | null) => other !== null && fold(other) === fold(name);
  if (isIt('conductor')) return { kind: 'conductor' };
  const task = tasks.find(({ id }) => isIt(id) || isIt(id.replace(/-0+/, '-')));
  if (task) return { kind: 'task', id: task.id };

  const open = panes.filter((pane) => !hasEnded(pane));
  const named = open.filter((pane) => isIt(pane.name) || isIt(pane.pane_id));
  const placed = open.filter((pane) => [labelOf(pane), projectOf(pane), windowOf(pane)].some(isIt));
  // The shell beside an agent has the same session, and takes no message.
  const listening = placed.filter(({ agent, prompt_id }) => agent !== null || prompt_id !== undefined);
  const project = projects.find((one) => isIt(one.name));
  const found = [named, listening, project ? [] : placed].find(({ length }) => length > 0) ?? [];
  const [pane] = found;
  if (found.length + (project ? 1 : 0) <= 1)
    return pane ? { kind: 'pane', pane } : project && { kind: 'project', name: project.name };

  const ways = found.map((one) => `${one.pane_id}: … for ${labelOf(one)}`);
  if (project) ways.push(`/new ${project.name}: … for a new task`);
  throw new RelayError('invalid', `"${name}" could mean several. Write one of:\n${ways.join('\n')}`);
}
