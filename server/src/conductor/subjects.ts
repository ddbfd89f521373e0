import { sep } from 'node:path';
import type { ConductorLink } from '@beckon/shared/protocol/conductor';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { localFolder, realFolder } from '../automation/match.ts';
import { isRemote } from '../detect/programs/listening.ts';
import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import { isOwnPane, type Podium } from './podium.ts';

/** Every pane but its own. */
export function otherPanes(podium: Podium): Pane[] {
  return podium.core.panes.list().filter((pane) => !isOwnPane(podium, pane));
}

/** Its task's project, or the one in whose folder its program runs. What a program says of itself does not count. */
export function projectOfPane({ core, projects, tasks }: Podium, pane: Pane): string | undefined {
  if (pane.task) return tasks.list().find(({ id }) => id === pane.task)?.project ?? undefined;
  const { pid } = core.panes.session(pane.uid);
  // Behind ssh and its like, the folder here says nothing of the one there.
  if (pid === undefined || isRemote(pane)) return undefined;
  const folder = localFolder(pane.cwd, pid) + sep;
  const around = projects
    .list()
    .map(({ name, path }) => ({ name, path: realFolder(path) + sep }))
    .filter(({ path }) => folder.startsWith(path));
  return around.sort((a, b) => b.path.length - a.path.length)[0]?.name;
}

export function linkToPane(pane: Pane): ConductorLink {
  return { label: pane.task ?? labelOf(pane), uid: pane.uid, task: pane.task };
}

export function linkToTask({ id }: Pick<Task, 'id'>): ConductorLink {
  return { label: id, task: id };
}

/** The panes and tasks that a text names by their ids. */
export function linksIn(podium: Podium, text: string): ConductorLink[] {
  const words = new Set(text.match(/[\w-]+/g));
  const panes = otherPanes(podium).filter(({ uid }) => words.has(uid));
  const tasks = podium.tasks
    .list()
    .filter(({ id }) => words.has(id) && !panes.some(({ task }) => task === id));
  return [...panes.map(linkToPane), ...tasks.map(linkToTask)];
}

/** A `uid` means nothing to a person. */
export function withNames(text: string, links: readonly ConductorLink[]): string {
  return links.reduce((named, { uid, label }) => (uid ? named.replaceAll(uid, () => label) : named), text);
}

/** Changes when any of them asks another question, or offers another diff. */
export function askingOf({ core, tasks }: Podium, links: readonly ConductorLink[]): string {
  const askings = links.map((link) => {
    const task = link.task ? tasks.list().find(({ id }) => id === link.task) : undefined;
    return [paneOrNothing(core, link.uid ?? task?.uid ?? undefined)?.prompt_id, task?.diff_id];
  });
  return JSON.stringify(askings);
}
