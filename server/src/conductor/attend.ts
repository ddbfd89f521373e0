import type { Pane } from '@beckon/shared/protocol/pane';
import { check, nextCheckAt } from './heartbeat.ts';
import { relaunch } from './keeper.ts';
import { readReplies } from './listener.ts';
import { raiseAlert } from './needs.ts';
import { ownPane, type Podium } from './podium.ts';
import { deliver, giveUpOnReply, isHeldByDraft } from './post.ts';

/** An agent writes its transcript a moment after it draws. */
const READ_EVERY_MS = 500;
const READ_FOR_MS = 15_000;
/** A resumed agent shows its composer before it takes a message. */
const SETTLE_MS = 1000;
/** An agent looks idle before it takes up a prompt. One that shows no work for this long has had its turn. */
const TAKING_UP_MS = 10_000;
/** Longer than a person at the desk takes over a message. */
const HELD_UP_MS = 5 * 60_000;

/** While the agent rests: takes up its reply, and gives it what is next. */
export async function attend(podium: Podium, resting: Pane): Promise<void> {
  const { store, wake } = podium;
  await readReplies(podium, resting);
  const restedMs = Math.abs(Date.now() - Math.max(Date.parse(resting.since), store.state.awaited?.at ?? 0));
  if (restedMs < READ_FOR_MS) wake(READ_EVERY_MS);

  const pane = ownPane(podium);
  if (!pane?.composer || pane.status === 'running' || restedMs < SETTLE_MS) return;
  if (!store.state.isWanted || podium.restraint) return;
  if (store.state.awaited && restedMs < TAKING_UP_MS) return;
  giveUpOnReply(podium, 'Its turn ended with no reply.', pane.draft);

  const isDue = (nextCheckAt(podium) ?? Number.NaN) <= Date.now();
  if (isDue && store.queued().length === 0) check(podium);
  const [next] = store.queued();
  if (!next) return wakeForCheck(podium);
  // A long or pasted draft cannot be cleared by keys, and a resumed agent has none.
  if (pane.draft && !isHeldByDraft(podium, pane)) return relaunch(podium);
  if (!pane.draft) {
    await deliver(podium, pane, next);
    return wake(READ_EVERY_MS);
  }
  const heldMs = Date.now() - Date.parse(next.at);
  if (heldMs < HELD_UP_MS) return wake(HELD_UP_MS - heldMs);
  const text = "Unsent text in the conductor's pane holds it up. Send or clear that text there.";
  raiseAlert(podium, { text, key: `held ${next.at}`, links: [{ label: 'Its pane', uid: pane.uid }] });
}

function wakeForCheck(podium: Podium): void {
  const checkAt = nextCheckAt(podium);
  if (checkAt !== undefined) podium.wake(checkAt - Date.now());
}
