import type { Pane } from '@beckon/shared/protocol/pane';
import type { Table } from './table.ts';

/** Until when each snoozed pane is silent, on every device. */
export class Snoozes {
  readonly #table: Table<number>;

  constructor(table: Table<number>) {
    this.#table = table;
    for (const [uid, until] of table.entries()) if (until <= Date.now()) table.delete(uid);
  }

  set(uid: string, minutes: number): void {
    if (minutes > 0) this.#table.set(uid, Math.round(Date.now() + minutes * 60_000));
    else this.#table.delete(uid);
  }

  decorate(pane: Pane): Pane {
    const until = this.#table.get(pane.uid) ?? 0;
    return until > Date.now() ? { ...pane, snoozed_until: new Date(until).toISOString() } : pane;
  }
}
