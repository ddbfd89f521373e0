import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import type { ConductorApi } from './api.ts';
import type { Podium } from './podium.ts';
import type { Entry } from './store.ts';
import { askingOf } from './subjects.ts';

export type Ask = Parameters<ConductorApi['message']>[0];

/** What is typed for a message of the user's. */
export function promptOf(podium: Podium, { text, route, about }: Ask): string {
  if (route) return `This is a task for which keywords found no project. Use route_message:\n${text}`;
  if (about === undefined) return `From the user:\n${text}`;
  return `${contextOf(podium, podium.store.withKey(about))} From the user:\n${text}`;
}

/** A bare "yes" must reach the question that it was written for, and no later one. */
function contextOf(podium: Podium, entry: Entry | undefined): string {
  if (!entry) return 'This replies to something of yours that is no longer in the log. Ask what it means.';
  const subjects = entry.links.map(({ uid, task }) => {
    const isThere = paneOrNothing(podium.core, uid) !== undefined;
    return task && !isThere ? `Task ${task}` : `Pane ${uid}`;
  });
  const place = subjects.length > 0 ? ` It was about ${subjects.join(', ')}.` : '';
  // An act's text quotes a pane, and an @ would attach a file.
  const what =
    entry.kind === 'alert'
      ? `your alert ${JSON.stringify(entry.text.replaceAll('@', '＠'))}`
      : 'an act of yours';
  const hasMovedOn = entry.asking !== undefined && entry.asking !== askingOf(podium, entry.links);
  const warning = hasMovedOn ? ' That question or diff is gone, so apply this to no other.' : '';
  return `This replies to ${what}.${place}${warning}`;
}
