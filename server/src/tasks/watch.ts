import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import type { TmuxPane } from '../launch/agent-panes.ts';
import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import { OutOfReach } from '../machines/machine.ts';
import { held, released, stopOf, waitsAfterInterrupt, wasRefused } from './budget-hold.ts';
import { endingProblem } from './ending-problem.ts';
import { lastLinesOf, lastWordsOf } from './last-words.ts';
import { ended, type Run, type TaskRecord, withRun, withRunEnded, workingStatus } from './record.ts';
import { testsFor } from './tests.ts';
import { findWork, type Work } from './work.ts';
import { panesOf, type Workshop } from './workshop.ts';

/** An agent writes its files and its transcript a moment after it draws the end of a turn. */
const AT_REST_MS = 400;
/** An agent looks idle before it takes up a prompt. One that shows no work for this long has had its turn. */
const TAKING_UP_MS = 10_000;

/** Brings a task in line with its agent's pane. It reads states and not events, so it can begin at any moment. */
export async function watchRun(shop: Workshop, given: TaskRecord, run: Run): Promise<void> {
  const task = await noteSetUp(shop, given, run);
  const pane = paneOrNothing(shop.core, run.uid);
  if (!pane || hasEnded(pane)) return takeEnding(shop, task, run, pane);
  if (pane.status === 'detached') return;
  const agentStatus = agentStatusOf(task, pane);
  if (agentStatus !== task.agentStatus) shop.store.update(task.id, { agentStatus });
  const isAtWork = pane.status === 'running' || pane.status === 'waiting_input';
  if (isAtWork && stopOf(task)) shop.store.update(task.id, released);
  if (task.place?.state !== 'set_up' || task.next) return;

  if (turnOf(pane) === run.settledTurn) return;
  if (isAtWork) return takeWork(shop, task, run, pane);
  if (pane.status === 'idle' && !pane.usage_limit) return takeRest(shop, task, run, pane);
  // A turn that ended in an error offers nothing, also once the error has been seen.
  const settled = { settledTurn: turnOf(pane), brake: undefined };
  shop.store.update(task.id, (now) =>
    wasRefused(shop, now, run) ? held(now, run, pane, settled) : withRun(now, run.id, settled),
  );
}

/** A program that is no known agent has no turns, only changes of status. */
function turnOf({ agent, turn_id, since }: Pane): string {
  return agent === null ? since : turn_id;
}

async function noteSetUp(shop: Workshop, task: TaskRecord, run: Run): Promise<TaskRecord> {
  if (task.place?.state !== 'made') return task;
  const { isSetUp, tree } = await panesOf(shop, task).progress(run.id);
  if (!isSetUp) return task;
  // A fork's files were work before its set-up ran.
  const setUpTree = task.parent ? undefined : tree;
  return shop.store.update(task.id, { place: { ...task.place, state: 'set_up', setUpTree } });
}

function takeWork(shop: Workshop, task: TaskRecord, run: Run, pane: Pane): void {
  const isSeenAtWork = run.prompted && pane.status === 'running' && pane.composer;
  if (isSeenAtWork) shop.store.update(task.id, (now) => withRun(now, run.id, { prompted: undefined }));
  if (!task.offer && !run.isResting) return;
  shop.store.update(task.id, (now) => ({
    ...withRun(now, run.id, { isResting: false }),
    status: workingStatus(now),
    offer: undefined,
    approval: undefined,
    problem: undefined,
  }));
}

async function takeRest(shop: Workshop, task: TaskRecord, run: Run, pane: Pane): Promise<void> {
  const restMs = Date.now() - Date.parse(pane.since);
  if (restMs >= 0 && restMs < AT_REST_MS) return shop.wake(task.id, AT_REST_MS - restMs);
  const words = await lastWordsOf(shop.core, pane);
  const work = await findWork(shop, task, { text: words.output, isFinal: false });
  const sessionId = (await shop.sessions.look(pane.uid)) ?? run.sessionId;
  const now = paneOrNothing(shop.core, pane.uid);
  if (now?.status !== 'idle' || turnOf(now) !== turnOf(pane)) return;

  if (waitsAfterInterrupt(shop, task, run, pane, work.offer)) {
    const stopped = { sessionId, artifact: work.artifact, settledTurn: turnOf(pane), prompted: undefined };
    shop.store.update(task.id, (latest) => ({ ...held(latest, run, now, stopped), changes: work.changes }));
    return;
  }
  if (run.prompted) {
    const hasNewWork = work.offer?.isReady && work.offer.id !== run.prompted.before;
    // A resumed conversation shows old answers, and earlier work would be offered again.
    const isFirst = run.way === 'start' && run.prompted.before === undefined;
    const { lastMessage, lastWords } = shop.core.panes.session(pane.uid);
    const hasAnswered = isFirst && (pane.detail === 'complete' || Boolean(lastMessage && lastWords));
    const waitedMs = Math.abs(Date.now() - Math.max(run.prompted.at, Date.parse(pane.since)));
    if (!hasNewWork && !hasAnswered && waitedMs < TAKING_UP_MS)
      return shop.wake(task.id, TAKING_UP_MS - waitedMs);
  }
  const noted = {
    ...words,
    sessionId,
    artifact: work.artifact,
    settledTurn: turnOf(pane),
    isResting: true,
    prompted: undefined,
    brake: undefined,
  };
  shop.store.update(task.id, (latest) => ({
    ...withRun(latest, run.id, noted),
    ...offering(shop, latest, work),
  }));
  // "Review ready" tells of this turn, unless it brought nothing new.
  const isNew = work.artifact !== run.artifact || work.changes?.tree !== task.changes?.tree;
  if (work.offer?.isReady && isNew) shop.core.panes.markSeen(pane.uid);
}

async function takeEnding(shop: Workshop, task: TaskRecord, run: Run, pane: Pane | undefined): Promise<void> {
  const panes = panesOf(shop, task);
  const { site } = panes;
  if (site.isStopped && !task.offer && !task.next)
    throw new OutOfReach(
      'Its agent ended as its workspace was stopped. Start that, and then resume this task.',
    );
  const ending = await panes.ending(run.server, run.id);
  // It is at work where Beckon does not watch, and may be watched again.
  if (ending && !ending.isDead) return;
  const lines = pane && lastLinesOf(shop.core, pane);
  // A screen that was cut off ends in the agent's footer.
  const hasOwnEnd = ending?.exitCode !== undefined && !pane?.agent;
  const words = run.output ? undefined : lines && { ...lines, summary: hasOwnEnd ? lines.summary : '' };
  if (task.offer || task.next) {
    shop.store.update(task.id, (now) => ({ ...withRunEnded(now, words), agentStatus: 'complete' }));
    return;
  }
  const isClean = ending?.exitCode === 0 && task.place?.state === 'set_up';
  const work = await findWork(shop, task, { text: (words ?? run).output, isFinal: true });
  const sessionId = hasSession(shop, task, run, ending) ? run.sessionId : undefined;
  const noted = withRunEnded(task, { ...words, sessionId, artifact: isClean ? work.artifact : run.artifact });
  if (isClean && work.offer) {
    shop.store.update(task.id, (now) => ({
      ...offering(shop, now, work),
      ...noted,
      agentStatus: 'complete',
    }));
    return;
  }
  const problem = endingProblem(task, site, ending, lines);
  shop.store.update(task.id, (now) => ({
    ...ended(now, 'failed', problem),
    ...noted,
    changes: work.changes,
  }));
}

/** A session is named before its launch. A failed set-up, or an agent that refuses to start, never begins it. */
function hasSession(shop: Workshop, task: TaskRecord, run: Run, ending: TmuxPane | undefined): boolean {
  if (task.place?.state !== 'set_up') return false;
  const failedAtOnce = Boolean(ending?.exitCode) && run.prompted !== undefined;
  if (!failedAtOnce || shop.launchers.isOwn(task.agent)) return true;
  return shop.sessions.list().some(({ session_id }) => session_id === run.sessionId);
}

/** Puts the work up for a decision, or takes back what was. */
function offering(shop: Workshop, task: TaskRecord, { offer, changes }: Work): Partial<TaskRecord> {
  const status = offer && task.phase === 'execute' ? 'review' : workingStatus(task);
  const isSame = offer !== undefined && offer.id === task.offer?.id;
  const tests = offer && status === 'review' ? testsFor(shop, task, offer.id) : task.tests;
  const agentStatus = offer ? 'complete' : 'idle';
  return { status, agentStatus, offer, changes, tests, approval: isSame ? task.approval : undefined };
}

function agentStatusOf({ offer }: TaskRecord, { status, detail }: Pane): Task['agentStatus'] {
  if (status === 'waiting_input') return 'waiting';
  if (status === 'running') return detail === 'thinking' ? 'thinking' : 'running';
  if (status === 'error') return 'error';
  return offer ? 'complete' : 'idle';
}
