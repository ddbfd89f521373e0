import type { ReplyOutcome } from '../protocol/input.ts';
import { isRefused, Unreachable } from './errors.ts';
import type { RelayClient } from './relay-client.ts';
import type { Reply } from './reply.ts';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 2000;

/** A fault inside the relay leaves open, as silence does, whether anything was typed. */
export function leavesOutcomeOpen(error: unknown): boolean {
  return error instanceof Unreachable || isRefused(error, 'internal');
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
