import type { Pane } from '@beckon/shared/protocol/pane';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import { asPlainPrompt } from '../launch/launchers.ts';
import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import { RelayError } from '../relay-error.ts';
import { type Next, openRun, type TaskRecord, withRun } from './record.ts';
import { findWork } from './work.ts';
import { Stopped, type Workshop } from './workshop.ts';

const LOOK_AGAIN_MS = 500;
/** A resumed agent shows its composer before its conversation. After this long it has no more to show. */
const LOADING_MS = 15_000;
const UNSURE = "Your feedback may not have arrived whole. Look at the agent's pane before you send it again.";

type Feedback = Extract<Next, { kind: 'feedback' }>;

/** Sends a rejection through the ledger, which types it once. Gives false if there is no agent to take it. */
export async function tellAgent(shop: Workshop, task: TaskRecord, feedback: Feedback): Promise<boolean> {
  const run = openRun(task);
  const found = paneOrNothing(shop.core, run?.uid);
  const pane = found && !hasEnded(found) ? found : undefined;
  if (run?.awaitsFeedback) {
    if (!pane) throw new Stopped('agent', `${task.agent} ended before it could be sent your feedback.`);
    if (!hasLoaded(shop, pane)) {
      shop.wake(task.id, LOOK_AGAIN_MS);
      return true;
    }
  }
  if (!run || !pane?.agent) return false;

  const before = (await findWork(shop, task)).offer?.id;
  // Before the message, since the call that it leads to may be refused anew.
  if (run.brake) shop.store.update(task.id, (now) => withRun(now, run.id, { brake: undefined }));
  const fault = await send(shop, pane, feedback);
  const prompted = fault ? undefined : { at: Date.now(), before };
  shop.store.update(task.id, (now) => ({
    ...withRun(now, run.id, {
      prompted,
      settledTurn: undefined,
      isResting: false,
      awaitsFeedback: undefined,
    }),
    next: undefined,
    problem: fault ? { kind: 'feedback', message: fault, output: feedback.text } : undefined,
  }));
  return true;
}

function hasLoaded({ core }: Workshop, { uid, composer, status, since }: Pane): boolean {
  if (!composer || status === 'running' || status === 'waiting_input') return false;
  return Boolean(core.panes.session(uid).lastMessage) || Date.now() - Date.parse(since) > LOADING_MS;
}

/** Gives what went wrong. */
async function send({ core }: Workshop, pane: Pane, feedback: Feedback): Promise<string | undefined> {
  const handedBack = feedback.stopped?.handedBack;
  const isStillThere = handedBack !== undefined && pane.draft === handedBack;
  const words = isStillThere
    ? { text: handedBack, send_draft: true }
    : { text: asPlainPrompt(feedback.text) };
  const request = { ...words, reply_id: feedback.replyId };
  try {
    const { state } = await core.replies.message(pane.uid, request, {
      device: feedback.device,
      mayWrite: true,
    });
    return state === 'confirmed' || state === 'delivered' ? undefined : UNSURE;
  } catch (error) {
    const what = feedback.stopped ? 'Its agent could not be told to go on.' : 'Your feedback was not sent.';
    if (error instanceof RelayError) return `${what} ${error.message}`;
    throw error;
  }
}
