import type { Pane } from '@beckon/shared/protocol/pane';
import { RelayError } from '../relay-error.ts';
import { hash, type Podium, policyStamp } from './podium.ts';
import type { Entry } from './store.ts';

const TRY_AGAIN_MS = 2000;
const MAX_TRIES = 20;
const TAG = /^(?:<[^<>\n]*>\s*)*\[(?:heartbeat|message) (\d+)\]/;
const PASTE_TOKEN = /^\[Pasted[^\]]*\]$/;
const NEW_POLICY = "The user's policy or your permissions have changed. Call read_policy first.";
const UNSURE = "It may not have arrived whole. Look at the conductor's pane.";

/** The entry of the log that a prompt in the transcript came from. */
export function entryIdIn(prompt: string): number | undefined {
  const id = TAG.exec(prompt.trimStart())?.[1];
  return id === undefined ? undefined : Number(id);
}

/** By text that a person has typed there. */
export function isHeldByDraft({ store }: Podium, { draft }: Pane): boolean {
  return Boolean(draft) && draft !== store.state.handedBack;
}

/** For the entry that was typed last, if its reply has not come. `draft` is what its composer holds now. */
export function giveUpOnReply(podium: Podium, reason: string, draft?: string): void {
  const { store } = podium;
  const entry = store.state.awaited && store.find(store.state.awaited.id);
  if (!entry) return;
  const isOwn = !entry.reply && (entryIdIn(draft ?? '') === entry.id || PASTE_TOKEN.test(draft ?? ''));
  store.update({ awaited: undefined, handedBack: isOwn ? draft : undefined });
  if (!entry.reply) miscarry(podium, entry, { state: 'unsure', reason });
}

/** Whoever wrote it is told. What a heartbeat held is told again. */
export function miscarry(
  podium: Podium,
  entry: Entry,
  fate: Pick<Entry, 'state'> & { reason: string },
): void {
  podium.store.amend(entry.id, fate);
  if (entry.kind === 'check') podium.store.update({ told: undefined });
  if (entry.requestId) podium.replied({ request_ids: [entry.requestId], text: fate.reason });
}

/** Types one queued entry. The ledger sees to it that a try is typed once, also across a crash of the relay. */
export async function deliver(podium: Podium, pane: Pane, entry: Entry): Promise<void> {
  const { core, store } = podium;
  const { id, kind, at, prompt, device = 'heartbeat', tries = 0 } = entry;
  const policy = policyStamp(podium);
  const tag = `[${kind === 'check' ? 'heartbeat' : 'message'} ${id}]`;
  const text = [tag, policy !== store.state.policy && NEW_POLICY, prompt].filter(Boolean).join(' ');
  const request = {
    text,
    reply_id: `conductor-${hash(`${id} ${at}`)}-${tries}`,
  };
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

function putOff(podium: Podium, entry: Entry, { code, message: reason }: RelayError): void {
  const tries = (entry.tries ?? 0) + 1;
  if (code === 'invalid' || tries >= MAX_TRIES) miscarry(podium, entry, { state: 'refused', reason });
  else podium.store.amend(entry.id, { tries, reason });
  podium.wake(TRY_AGAIN_MS);
}
