import type { Way } from '../launch/launchers.ts';
import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import { type Documents, fileOf, writeDocuments } from './documents.ts';
import { tellAgent } from './feedback.ts';
import { lastWordsOf } from './last-words.ts';
import { makePlace } from './places.ts';
import { forkPrompt, phasePrompt } from './prompts.ts';
import { type Next, openRun, type Run, sessionOf, type TaskRecord, withRun, withRunEnded } from './record.ts';
import { findWork } from './work.ts';
import { panesOf, Stopped, stepId, type Workshop } from './workshop.ts';

const MAX_RUNS = 30;

/** Does what the task was waiting to do: gives its agent a rejection, or prepares a new run. */
export async function takeNextStep(shop: Workshop, task: TaskRecord, next: Next): Promise<void> {
  if (next.kind === 'feedback' && (await tellAgent(shop, task, next))) return;
  if (openRun(task)) await closeRuns(shop, shop.store.update(task.id, withRunEnded));
  const project = task.project === null ? undefined : shop.projects.get(task.project);
  // First, so that a launch with no tmux server makes no worktree.
  const panes = shop.panesIn(
    task.place && task.place.state !== 'removed' ? task.place.workspace : project?.workspace,
  );
  const { server } = panes;
  const place = await makePlace(shop, shop.store.get(task.id));
  const placed = shop.store.get(task.id);
  const { files } = panes.site.machine;
  if (!(await files.exists(place.cwd)))
    throw new Stopped('start', `The task's folder has gone: ${place.cwd}`);

  const { way, session, prompt, documents = draftOf(placed, next) } = wayFor(shop, placed, next);
  if (documents || task.phase !== 'execute') await writeDocuments(files, place, documents ?? {});
  const awaitsFeedback = next.kind === 'feedback' && prompt === undefined;
  const { agent, mcps, phase } = task;
  const id = stepId(task.id, phase);
  const wish = {
    agent,
    cwd: place.cwd,
    way,
    session,
    prompt,
    mcps,
    skipPermissions: project?.skip_permissions,
  };
  const command = await shop.launchers.commandFor(wish, panes.folderOf(id), panes.site);
  const setup = place.state === 'made' ? project?.setup : undefined;
  const isFirst = task.runs.length === 0 && !task.parent;
  const before = isFirst ? undefined : (await findWork(shop, placed)).offer?.id;
  await panes.prepare(id, { cwd: place.cwd, command, setup });

  const startedAt = Date.now();
  const prompted = prompt ? { at: startedAt, before } : undefined;
  const fresh = { state: 'launching', summary: '', output: '', startedAt, awaitsFeedback } as const;
  const run: Run = { ...fresh, id, phase, way, server, prompted, sessionId: command.sessionId };
  shop.store.update(task.id, ({ runs }) => ({
    next: awaitsFeedback ? next : undefined,
    runs: [...withRoom(runs), run],
  }));
}

export async function launch(shop: Workshop, task: TaskRecord, { id, server, phase }: Run): Promise<void> {
  const session = `${task.project ?? 'idea'}-${task.id}`;
  const notUids = task.runs.flatMap(({ uid }) => uid ?? []);
  const opening = { id, server, session, window: phase, cwd: task.place?.cwd ?? '/', remains: true, notUids };
  const pane = await panesOf(shop, task).open(opening, shop.stopping);
  const found = {
    state: 'active',
    uid: pane?.uid,
    paneId: pane?.pane_id,
    tmuxSession: pane?.session,
  } as const;
  shop.store.update(task.id, (now) => withRun(now, id, found));
  if (pane) shop.core.panes.refresh(pane.uid);
}

/** Closes the panes of the runs that are over, after noting what cannot be read later. */
export async function closeRuns(shop: Workshop, task: TaskRecord): Promise<void> {
  for (const run of task.runs.filter(({ state }) => state === 'ending')) {
    const pane = paneOrNothing(shop.core, run.uid);
    const sessionId = (pane && (await shop.sessions.look(pane.uid))) ?? run.sessionId;
    const words = pane && !run.output ? await lastWordsOf(shop.core, pane) : {};
    await panesOf(shop, task).close(run.server, run.id);
    shop.store.update(task.id, (now) => withRun(now, run.id, { ...words, sessionId, state: 'complete' }));
    await panesOf(shop, task).removeFiles(run.id);
  }
}

function wayFor(
  { launchers, templates, store }: Workshop,
  task: TaskRecord,
  next: Next,
): { way: Way; session?: string; prompt?: string; documents?: Documents } {
  const session = launchers.can(task.agent, 'resume') ? sessionOf(task) : undefined;
  const feedback = next.kind === 'feedback' ? next.text : undefined;
  if (next.kind === 'fork' && task.parent)
    return { way: 'fork', session: task.parent.session, prompt: forkPrompt(task, task.parent) };
  if (next.kind !== 'start' && session)
    return { way: 'resume', session, prompt: launchers.resumesSilently(task.agent) ? undefined : feedback };
  const earlierTasks = store.after(task.id).map((id) => store.get(id));
  const background = { feedback: feedback ?? openRejection(task), earlierTasks };
  return { way: 'start', ...phasePrompt(templates, task, background) };
}

/** A run that is tried again must hear what its forerunner was told. */
function openRejection({ decisions }: TaskRecord): string | undefined {
  const last = decisions.at(-1);
  return last?.verdict === 'rejected' ? `I asked for these changes:\n\n${last.text}` : undefined;
}

/** A fork goes on with the document that its parent was writing. */
function draftOf({ phase, parent, runs }: TaskRecord, next: Next): Documents | undefined {
  return next.kind === 'fork' && parent?.draft && runs.length === 0
    ? { [fileOf(phase)]: parent.draft }
    : undefined;
}

/** The first to go is the oldest that another run of its phase has followed. */
function withRoom(runs: readonly Run[]): readonly Run[] {
  if (runs.length < MAX_RUNS) return runs;
  const spare = runs.findIndex((run, index) => runs[index + 1]?.phase === run.phase);
  return runs.filter((_, index) => index !== spare);
}
