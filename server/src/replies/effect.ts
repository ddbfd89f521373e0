import type { KnownPane } from '../panes/known-pane.ts';
import type { Moment } from '../panes/pane-state.ts';
import type { Plan } from './intent.ts';

/** What happens later than this is more likely someone else's doing. */
const WATCH_MS = 30_000;

/** Watches a pane after a reply was typed. Resolves to whether the reply's effect showed. */
export function watchForEffect(
  pane: KnownPane,
  plan: Plan,
  before: Moment,
  signal: AbortSignal,
): Promise<boolean> {
  return new Promise((resolve) => {
    const finish = (showed: boolean): void => {
      stopListening();
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
      resolve(showed);
    };
    const giveUp = (): void => finish(false);
    const check = (): void => {
      const { live, record } = pane;
      if (record.endedAt !== undefined) finish(endedOnIt(before, record.exitCode));
      else if (live?.state && plan.tookEffect(before, { ...live.state, screenId: live.screenId }))
        finish(true);
    };

    const stopListening = pane.onChange(check);
    const timer = setTimeout(giveUp, WATCH_MS);
    signal.addEventListener('abort', giveUp);
    check();
  });
}

/** A program that ends on its answer has taken it. But a pane can also be killed with the keys unread. */
function endedOnIt({ asking, sight, isOutdated }: Moment, exitCode: number | undefined): boolean {
  const wasDeaf = asking !== undefined && sight.tty.input === 'none';
  return exitCode !== undefined || (isOutdated() && !wasDeaf);
}
