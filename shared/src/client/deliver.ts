import type { ReplyOutcome } from '../protocol/input.ts';
import { isRefused, Unreachable } from './errors.ts';
import type { RelayClient } from './relay-client.ts';
import type { Reply } from './reply.ts';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 2000;

/** Of what is never queued. A screen can come back, so a late key could pass its check and still be unwanted. */
const KEYS_TRIED_MS = 2000;
const OTHERS_TRIED_MS = 5000;

/** These refuse the caller or the moment. They say nothing of the reply, nor of an earlier try at it. */
const NO_VERDICT = [
  'internal',
  'rate_limited',
  'unauthorized',
  'forbidden_host',
  'forbidden_origin',
] as const;

export function leavesOutcomeOpen(error: unknown): boolean {
  return error instanceof Unreachable || NO_VERDICT.some((code) => isRefused(error, code));
}

/** When the tries end, for a reply that is never queued. */
export function triesEndAt(action: Reply['action'], writtenAt: number): number {
  return writtenAt + (action === 'keys' ? KEYS_TRIED_MS : OTHERS_TRIED_MS);
}

/**
 * Sends a reply, and while its outcome is open sends it again under the same `reply_id`.
 * No try starts after `deadline` (a time in ms), the first excepted.
 */
export async function deliver(client: RelayClient, reply: Reply, deadline: number): Promise<ReplyOutcome> {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    try {
      return await client.send(reply);
    } catch (error) {
      if (!leavesOutcomeOpen(error)) throw error;
      await new Promise((resume) => setTimeout(resume, pause));
      // Looked at after the pause, which lasts for hours if the phone is locked meanwhile.
      if (Date.now() > deadline) throw error;
    }
  }
}
