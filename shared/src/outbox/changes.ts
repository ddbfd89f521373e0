// Every way in which the outbox changes. Each runs inside one transaction of the store.

import { type Fate, reasonFor } from '../../ui/fate.ts';
import { hasEnded } from '../../ui/pane-words.ts';
import { messageOf, Refused } from '../client/errors.ts';
import type { Pane } from '../protocol/pane.ts';
import {
  type Entries,
  isOpen,
  isWaiting,
  needsAttention,
  type OutboxEntry,
  questionOf,
  sayingOf,
  type Terms,
  wasTyped,
} from './entry.ts';

/** Past this a new reply is refused. Nothing that waits is ever dropped. */
export const MAX_WAITING = 200;
const MAX_SETTLED = 100;
/** An agent shows within this that a message has set it to work. */
const START_MS = 3000;

export type Ending = Pick<OutboxEntry, 'fate' | 'replacedBy'>;

export function add(entries: Entries, entry: OutboxEntry): void {
  const all = [...entries.values()];
  const order = Math.max(0, ...all.map((other) => other.order)) + 1;
  const isFull = entry.terms !== undefined && all.filter(isWaiting).length >= MAX_WAITING;
  const full: Fate = { state: 'refused', reason: `The outbox is full: ${MAX_WAITING} replies wait in it.` };
  // The link may have broken before the news came that the last message had started a turn.
  const last = all.findLast(
    (other) => wasTyped(other) && other.uid === entry.uid && isSameTurn(other, entry),
  );
  entries.set(entry.id, { ...(last ? after(entry, last) : entry), order, fate: isFull ? full : entry.fate });

  const done = all.filter((other) => !isOpen(other) && other.filed === other.fate.state);
  for (const { id } of done.slice(0, -MAX_SETTLED)) entries.delete(id);
}

/** Changes an entry that has no outcome yet, and gives it. */
export function amend(entries: Entries, id: string, change: Partial<OutboxEntry>): OutboxEntry | undefined {
  const entry = entries.get(id);
  if (!entry || !isOpen(entry)) return undefined;
  const terms = entry.terms && { ...entry.terms, ...change.terms };
  const amended = { ...entry, ...change, terms };
  if (JSON.stringify(amended) !== JSON.stringify(entry)) entries.set(id, amended);
  return amended;
}

/** The person says that it may go. */
export function approve(entries: Entries, id: string, { alone }: Pick<Terms, 'alone'> = {}): void {
  const entry = entries.get(id);
  if (!entry || !isWaiting(entry)) return;
  const now = alone ? { alone, whenFree: false } : {};
  const terms = { approvedAt: Date.now(), editing: false, ...now };
  amend(entries, id, { terms, told: undefined, fate: { state: 'queued' } });
}

/** Records an outcome. The first one stands, except that a typed reply may yet show its effect. */
export function settle(entries: Entries, id: string, ending: Ending): void {
  const before = entries.get(id);
  const showsEffect = before?.fate.state === 'delivered' && ending.fate.state === 'confirmed';
  if (!before || !(isOpen(before) || showsEffect)) return;
  const entry = { ...before, ...ending };
  entries.set(id, entry);
  if (entry.action !== 'message' || !wasTyped(entry) || showsEffect) return;

  for (const other of entries.values()) {
    // A request that may have arrived must be repeated unchanged.
    if (other.uid !== entry.uid || !isOpen(other) || other.tried) continue;
    if (other.order < entry.order && !isSameTurn(other, entry)) continue;
    entries.set(other.id, after(other, entry));
  }
}

/** For a device that has lost its access: nothing more goes out, and only what the person wrote stays. */
export function abandon(entries: Entries): void {
  const revoked: Fate = { state: 'refused', reason: "This device's access was revoked." };
  for (const entry of [...entries.values()]) {
    const fate: Fate = isOpen(entry) ? (entry.tried ? { state: 'unknown' } : revoked) : entry.fate;
    const question = entry.question && { prompt_id: entry.question.prompt_id };
    const bare = { ...entry, fate, question, reply: undefined, follows: undefined, replacedBy: undefined };
    if (needsAttention(bare) || bare.filed !== fate.state) entries.set(entry.id, bare);
    else entries.delete(entry.id);
  }
}

/** What a refusal comes to. */
export function refusalOf(entry: OutboxEntry, error: unknown): Ending {
  const refusal = error instanceof Refused ? error : undefined;
  // An earlier wording has arrived after all.
  if (refusal?.code === 'reply_conflict') return { fate: { state: 'unknown' } };
  return refusedAt(entry, reasonFor(refusal?.code ?? '') ?? messageOf(error), refusal?.pane);
}

export function refusedAt({ question, reply }: OutboxEntry, reason: string | undefined, pane?: Pane): Ending {
  const fate: Fate = {
    state: 'refused',
    reason: pane && hasEnded(pane) ? 'The pane has closed.' : reason,
  };
  // What a pane out of reach shows is not known.
  if (pane?.status === 'detached') return { fate };
  if (pane && question && pane.prompt_id !== question.prompt_id)
    return { fate, replacedBy: questionOf(pane) };
  if (!pane || reply?.action !== 'message') return { fate };
  const hasMovedOn = pane.turn_id !== reply.request.turn_id || !pane.composer;
  return hasMovedOn ? { fate, replacedBy: sayingOf(pane) } : { fate };
}

function isSameTurn({ reply: a }: OutboxEntry, { reply: b }: OutboxEntry): boolean {
  return a?.action === 'message' && b?.action === 'message' && a.request.turn_id === b.request.turn_id;
}

/** Lets a message go into the turn that `typed` starts. */
function after(entry: OutboxEntry, typed: OutboxEntry): OutboxEntry {
  const { reply, terms } = entry;
  if (reply?.action !== 'message') return entry;
  const request = { ...reply.request, after_reply: typed.id };
  return { ...entry, reply: { ...reply, request }, terms: { ...terms, notBefore: Date.now() + START_MS } };
}
