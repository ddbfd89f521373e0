import { randomBytes } from 'node:crypto';
import type { Pane } from '@beckon/shared/protocol/pane';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import { hashSecret, newToken } from '../access/secrets.ts';
import type { TmuxPane } from '../launch/agent-panes.ts';
import { RelayError } from '../relay-error.ts';
import { lastLinesOf } from '../tasks/last-words.ts';
import { chooseAgent, conductorCommand } from './command.ts';
import { readReplies } from './listener.ts';
import { raiseAlert } from './needs.ts';
import { ownPane, type Podium, policyStamp } from './podium.ts';
import { giveUpOnReply, miscarry } from './post.ts';
import type { Launch } from './store.ts';

const SESSION = 'beckon-conductor';
/** An end that comes later than this after a launch is no sign that the next will fail too. */
const SETTLED_MS = 60_000;
const MAX_CRASHES = 5;
const FIRST_PAUSE_MS = 500;
const LOOK_AGAIN_MS = 5000;
/** Claude Code deletes old transcripts. */
const NO_CONVERSATION = /No conversation found/;

/** Brings the conductor's process in line with what the user wants. It can begin at any moment. Gives its pane. */
export async function keepRunning(podium: Podium): Promise<Pane | undefined> {
  const { store } = podium;
  if (store.state.launch) {
    const pane = await watch(podium, store.state.launch);
    if (store.state.launch) return pane;
  }
  const { isWanted, crashes = 0, endedAt = 0 } = store.state;
  if (!isWanted || podium.restraint) return undefined;
  const pauseMs = crashes > 0 ? FIRST_PAUSE_MS * 2 ** (crashes - 1) : 0;
  if (Math.abs(Date.now() - endedAt) < pauseMs) podium.wake(endedAt + pauseMs - Date.now());
  else await launch(podium);
  return undefined;
}

/** What it has not been told is dropped: days later it would be an order that nobody remembers. */
export function standDown(podium: Podium, failure?: string): void {
  const { store } = podium;
  store.together(() => {
    giveUpOnReply(podium, 'It was stopped before it replied.');
    for (const entry of store.queued())
      miscarry(podium, entry, { state: 'refused', reason: 'It was stopped before it was given this.' });
    store.update({ isWanted: false, failure, awaited: undefined, told: undefined, crashes: 0 });
  });
}

export async function relaunch(podium: Podium): Promise<void> {
  const { launch } = podium.store.state;
  if (launch) await close(podium, launch);
  podium.wake();
}

async function watch(podium: Podium, current: Launch): Promise<Pane | undefined> {
  const { panes } = podium.launching;
  if (!podium.store.state.isWanted) return close(podium, current);
  const pane = current.uid ? ownPane(podium) : await open(podium, current);
  if (pane && !hasEnded(pane) && pane.status !== 'detached') return noteAsking(podium, pane);
  const ending = await panes.ending(current.server, current.id);
  // It runs where Beckon does not see it now, and a second one must not start.
  if (ending && !ending.isDead) podium.wake(LOOK_AGAIN_MS);
  else await takeEnding(podium, current, pane, ending);
  return undefined;
}

function noteAsking({ store }: Podium, pane: Pane): Pane {
  const { launch } = store.state;
  const isAsking = !pane.composer && (pane.status === 'waiting_input' || launch?.isAsking === true);
  if (launch && isAsking !== Boolean(launch.isAsking)) store.update({ launch: { ...launch, isAsking } });
  return pane;
}

async function launch(podium: Podium): Promise<void> {
  const { panes } = podium.launching;
  const { store, folder } = podium;
  try {
    const id = `conductor-${randomBytes(6).toString('hex')}`;
    const { server } = panes;
    const agent = chooseAgent(podium);
    const session = store.state.session?.agent === agent ? store.state.session.id : undefined;
    const token = newToken();
    folder.prepare();
    const command = await conductorCommand(podium, { agent, session, token, folder: panes.folderOf(id) });
    await panes.prepare(id, { cwd: folder.path, command });
    const made = {
      id,
      server,
      agent,
      at: Date.now(),
      tokenHash: hashSecret(token),
      sessionId: command.sessionId,
    };
    // Before the pane is opened, so that a relay that dies now finds it again.
    store.together(() =>
      store.update({ launch: made, policy: session ? store.state.policy : policyStamp(podium) }),
    );
    podium.wake();
  } catch (error) {
    if (!(error instanceof RelayError)) throw error;
    fail(podium, error.message);
  }
}

async function open(podium: Podium, current: Launch): Promise<Pane | undefined> {
  const { core, store, folder, launching } = podium;
  const { id, server, agent } = current;
  const notUids = core.panes
    .list()
    .filter(hasEnded)
    .map(({ uid }) => uid);
  const opening = { id, server, session: SESSION, window: agent, cwd: folder.path, remains: true, notUids };
  try {
    const pane = await launching.panes.open(opening, launching.stopping);
    if (!pane) return undefined;
    store.update({ launch: { ...current, uid: pane.uid }, lastUid: pane.uid });
    core.panes.refresh(pane.uid);
    return pane;
  } catch (error) {
    if (error instanceof RelayError && error.code === 'cannot_launch') fail(podium, error.message);
    else throw error;
    return undefined;
  }
}

async function takeEnding(podium: Podium, ended: Launch, pane?: Pane, ending?: TmuxPane): Promise<void> {
  const { core, store } = podium;
  const { output = '', summary = '' } = pane ? lastLinesOf(core, pane) : {};
  await close(podium, ended);
  if (!store.state.isWanted) return;
  // It was told to leave: at its composer, or by a "no" to a question without which it will not run.
  if (ending?.exitCode === 0 || (ended.isAsking && ending?.exitCode !== undefined)) return standDown(podium);

  const isEarly = Math.abs(Date.now() - ended.at) < SETTLED_MS;
  const crashes = isEarly ? (store.state.crashes ?? 0) + 1 : 1;
  const how = howItEnded(ending);
  if (crashes >= MAX_CRASHES) return fail(podium, `It ${how}, ${crashes} times in a row. ${summary}`.trim());
  const isLost = isEarly && !pane?.agent && NO_CONVERSATION.test(output);
  const next = isLost
    ? 'Its conversation is gone, so it begins anew with its notes.'
    : 'It is started again.';
  const links = pane ? [{ label: 'Its last output', uid: pane.uid }] : [];
  store.together(() => {
    store.add({ kind: 'alert', state: 'done', text: `The conductor ${how}. ${next}`, links });
    if (isLost) store.update({ session: undefined, told: undefined });
    repeatUnanswered(podium);
    store.update({ crashes, endedAt: Date.now() });
  });
}

/** A resumed agent only waits, and one that had not yet stored the message has never seen it. */
function repeatUnanswered({ store }: Podium): void {
  const entry = store.state.awaited && store.find(store.state.awaited.id);
  if (!entry) return;
  const warning = 'You were restarted in the middle of this. See what is done already before you go on.';
  const prompt = entry.prompt?.startsWith(warning) ? entry.prompt : `${warning}\n${entry.prompt}`;
  store.amend(entry.id, { state: 'queued', prompt, tries: (entry.tries ?? 0) + 1 });
  store.update({ awaited: undefined });
}

async function close(podium: Podium, { id, server }: Launch): Promise<undefined> {
  const { core, store, launching } = podium;
  const pane = ownPane(podium);
  if (pane) await readReplies(podium, pane);
  await launching.panes.close(server, id);
  store.update({ launch: undefined, handedBack: undefined });
  await launching.panes.removeFiles(id);
  if (!pane) return;
  core.panes.markSeen(pane.uid);
  core.panes.refresh(pane.uid);
}

function fail(podium: Podium, failure: string): void {
  const hasRun = Boolean(podium.store.state.crashes);
  standDown(podium, failure);
  // Whoever has just asked for the start is told in the answer.
  if (hasRun)
    raiseAlert(podium, { text: `The conductor has stopped. ${failure}`, key: `failed ${Date.now()}` });
}

function howItEnded(ending: TmuxPane | undefined): string {
  if (ending?.exitCode !== undefined) return `ended with code ${ending.exitCode}`;
  return ending?.signal ? `was ended by signal ${ending.signal}` : 'lost its pane';
}
