import type { Pane } from '@beckon/shared/protocol/pane';
import { RelayError } from '../relay-error.ts';
import { hash, type Podium, policyStamp } from './podium.ts';
import type { Entry } from './store.ts';

/** An agent looks idle before it takes up a prompt. One that shows no work for this long has had its turn. */
const TAKING_UP_MS = 10_000;
const TRY_AGAIN_MS = 2000;
const MAX_TRIES = 20;
const TAG = /^(?:<[^<>\n]*>\s*)*\[(?:heartbeat|message) (\d+)\]/;
const NEW_POLICY = "The user's policy or your permissions have changed. Call read_policy first.";
const UNSURE = "It may not have arrived whole. Look at the conductor's pane.";

/** The entry of the log that a prompt in the transcript came from. */
export function entryIdIn(prompt: string): number | undefined {
  const id = TAG.exec(prompt.trimStart())?.[1];
  return id === undefined ? undefined : Number(id);
}

/** It is at its composer, and the last thing that it was sent is over. */
export function isFree({ store }: Podium, pane: Pane): boolean {
  if (!pane.composer || pane.draft || pane.status === 'running') return false;
  const { awaited } = store.state;
  return !awaited || Math.abs(Date.now() - Math.max(awaited.at, Date.parse(pane.since))) >= TAKING_UP_MS;
}

/** Types one queued entry. The ledger sees to it that a try is typed once, also across a crash of the relay. */
export async function deliver(podium: Podium, pane: Pane, entry: Entry): Promise<void> {
  const { core, store } = podium;
  const { id, kind, at, prompt, device = 'heartbeat', tries = 0 } = entry;
  const policy = policyStamp(podium);
  const tag = `[${kind === 'check' ? 'heartbeat' : 'message'} ${id}]`;
  const text = [tag, policy !== store.state.policy && NEW_POLICY, prompt].filter(Boolean).join(' ');
  const request = { text, reply_id: `conductor-${hash(`${id} ${at}`)}-${tries}` };
  const { session, launch } = store.state;
  if (!session && launch?.sessionId) store.update({ session: { agent: launch.agent, id: launch.sessionId } });
  let isWhole = false;
  try {
    const { state } = await core.replies.message(pane.uid, request, { device, mayWrite: true });
    isWhole = state === 'confirmed' || state === 'delivered';
  } catch (error) {
    if (!(error instanceof RelayError)) throw error;
    // A conflict says that this try was begun before a restart.
    if (error.code !== 'reply_conflict') return putOff(podium, entry, error);
  }
  store.together(() => {
    store.amend(id, isWhole ? { state: 'done', reason: undefined } : { state: 'unsure', reason: UNSURE });
    store.update({ awaited: { id, at: Date.now() }, ...(isWhole && { policy }) });
  });
}

function putOff(podium: Podium, { id, kind, tries = 0 }: Entry, { code, message }: RelayError): void {
  const isFinal = code === 'invalid' || tries + 1 >= MAX_TRIES;
  podium.store.amend(id, { tries: tries + 1, reason: message, ...(isFinal && { state: 'refused' }) });
  if (isFinal && kind === 'check') podium.store.update({ told: undefined });
  podium.wake(TRY_AGAIN_MS);
}
