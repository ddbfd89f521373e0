import type { RelayEvent } from '@beckon/shared/protocol/events';
import { keep } from './kept.ts';
import type { Live } from './live.ts';
import { makeRoom } from './storage.ts';

/** A working agent changes several times a second, and each write is of all the panes. */
const CHANGE_DELAY_MS = 2000;
const HEARTBEAT_DELAY_MS = 20_000;

/** Stores the panes for the next start: a change of questions at once, anything else in a while. */
export class PaneKeeper {
  private readonly live: Live;
  private questions = '';
  private hasChanged = false;
  private due: { at: number; timer: number } | undefined;

  constructor(live: Live) {
    this.live = live;
    document.addEventListener('visibilitychange', () => this.due && this.saveIn(0));
  }

  hear({ event }: RelayEvent): void {
    const isAboutPanes = ['snapshot', 'pane_update', 'pane_removed', 'sources_update'].includes(event);
    this.hasChanged ||= isAboutPanes;
    const before = this.questions;
    if (isAboutPanes) this.questions = [...this.live.panes.values()].map((pane) => pane.prompt_id).join();
    if (event === 'snapshot' || this.questions !== before) this.saveIn(0);
    else this.saveIn(isAboutPanes ? CHANGE_DELAY_MS : HEARTBEAT_DELAY_MS);
  }

  private saveIn(ms: number): void {
    const at = performance.now() + ms;
    if (this.due && this.due.at <= at) return;
    clearTimeout(this.due?.timer);
    this.due = { at, timer: window.setTimeout(() => this.save(), ms) };
  }

  private async save(): Promise<void> {
    const { panes, sources, heardAt } = this.live;
    const values = this.hasChanged ? { heardAt, panes: { list: [...panes.values()], sources } } : { heardAt };
    this.due = undefined;
    this.hasChanged = false;
    if (heardAt === undefined) return;
    try {
      await keep(values).catch(() => makeRoom().then(() => keep(values)));
    } catch {
      // The stored panes stay as they were, with the time that goes with them.
      this.hasChanged = true;
    }
  }
}
