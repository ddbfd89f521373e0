import { setTimeout as sleep } from 'node:timers/promises';
import { PATIENCE_MS } from './patience.ts';

type Falsy = false | 0 | '' | null | undefined;

/** Polls until `probe` gives something truthy, and gives that. */
export async function until<Value>(
  what: string,
  probe: () => Value | Falsy | Promise<Value | Falsy>,
  timeoutMs = PATIENCE_MS,
): Promise<Value> {
  const startedAt = Date.now();
  const deadline = startedAt + timeoutMs;
  let failure = '';
  while (Date.now() < deadline) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      failure = ` (${(error as Error).message})`;
    }
    // A long wait is polled less often, since each probe takes time from what is waited for.
    await sleep(Math.min(30 + (Date.now() - startedAt) / 20, 120));
  }
  throw new Error(`Timed out waiting for ${what}${failure}`);
}
