import type { Pane } from '@beckon/shared/protocol/pane';

export interface FetchAheadOptions {
  panes(): Iterable<Pane>;
  /** Whether the link is live and the page in sight. */
  mayFetch(): boolean;
  /** `state` names what the pane shows, and changes with it. */
  fetch(pane: Pane, state: string): Promise<void>;
  pauses?: typeof PAUSES;
}

const PAUSES = {
  /** After a change: the inbox comes first, and an agent's transcript lags its screen. */
  settleMs: 1000,
  /** Between two fetches of one pane. */
  restingMs: 5000,
  /** The same while it works, or after a failure. */
  workingMs: 30_000,
};

/** Of these, those that ask come first, and then the latest to change. */
export const MAX_PANES = 50;

interface Visit {
  /** Undefined after a failure. */
  readonly state: string | undefined;
  readonly at: number;
}

/** Decides when to fetch which pane: one at a time, and only if it has changed or is working. */
export class FetchAhead {
  private readonly options: FetchAheadOptions;
  private readonly pauses: typeof PAUSES;
  private readonly visits = new Map<string, Visit>();
  private timer: { id: number; at: number } | undefined;
  private busy = false;

  constructor(options: FetchAheadOptions) {
    this.options = options;
    this.pauses = options.pauses ?? PAUSES;
  }

  /** Call it whenever the panes, the link or the page's visibility may have changed. */
  consider(): void {
    const next = this.busy ? undefined : this.next();
    if (!next) return;
    const at = Math.max(next.dueAt, performance.now() + this.pauses.settleMs);
    if (this.timer && this.timer.at <= at) return;
    clearTimeout(this.timer?.id);
    this.timer = { at, id: window.setTimeout(() => this.run(), at - performance.now()) };
  }

  /** Looks at every pane again, as after the cache may have lost some. */
  forget(): void {
    for (const [uid, { at }] of this.visits) this.visits.set(uid, { state: '', at });
  }

  private async run(): Promise<void> {
    this.timer = undefined;
    this.busy = true;
    const startedAt = performance.now();
    for (let next = this.next(); next && next.dueAt <= startedAt; next = this.next()) {
      const state = stateOf(next.pane);
      const fetched = await this.options.fetch(next.pane, state).then(
        () => state,
        () => undefined,
      );
      this.visits.set(next.pane.uid, { state: fetched, at: performance.now() });
    }
    this.busy = false;
    this.consider();
  }

  private next(): { pane: Pane; dueAt: number } | undefined {
    if (!this.options.mayFetch()) return undefined;
    const panes = [...this.options.panes()];
    const uids = new Set(panes.map(({ uid }) => uid));
    for (const uid of this.visits.keys()) if (!uids.has(uid)) this.visits.delete(uid);
    return panes
      .filter((pane) => pane.agent || asks(pane))
      .sort((a, b) => Number(asks(b)) - Number(asks(a)) || b.since.localeCompare(a.since))
      .slice(0, MAX_PANES)
      .filter((pane) => pane.status === 'running' || this.visits.get(pane.uid)?.state !== stateOf(pane))
      .map((pane) => ({ pane, dueAt: this.dueAt(pane) }))
      .sort((a, b) => a.dueAt - b.dueAt)[0];
  }

  private dueAt(pane: Pane): number {
    const visit = this.visits.get(pane.uid);
    if (!visit) return 0;
    const isSlow = visit.state === undefined || pane.status === 'running';
    return visit.at + (isSlow ? this.pauses.workingMs : this.pauses.restingMs);
  }
}

function asks({ status, detail }: Pane): boolean {
  return status === 'waiting_input' || detail === 'possibly_waiting';
}

/** The relay does not announce all that a working agent prints, so its state changes with the time. */
function stateOf({ status, since, turn_id, screen_id }: Pane): string {
  const period = status === 'running' ? Math.floor(Date.now() / PAUSES.workingMs) : 0;
  return [status, since, turn_id, screen_id, period].join(' ');
}
