import { setImmediate as nextTurn } from 'node:timers/promises';
import type { UsageSettings } from '../config/usage.ts';
import { VERSION } from '../config/version.ts';
import type { Database } from '../store/database.ts';
import type { Call } from './call.ts';
import { type CallRow, CallStore, pricedOf } from './call-store.ts';
import { DAY_MS, Days } from './days.ts';
import { Notes } from './notes.ts';
import { Prices } from './prices.ts';
import { TOTALS_KEPT_DAYS } from './tables.ts';
import { Totals } from './totals.ts';

/** A heavy user makes some 2,000 calls a day, at a few hundred bytes each. */
const KEPT = { days: 90, calls: 300_000 };
/** SQLite is synchronous, so the relay does other work after so many rows. */
const ROWS_AT_ONCE = 25;

export interface BookOptions {
  readonly database: Database;
  readonly settings: UsageSettings;
  readonly stopping: AbortSignal;
  /** The totals have changed, among them those of this pane and this task, where not empty. */
  readonly changed: (whose: Pick<CallRow, 'uid' | 'task'>) => void;
  readonly kept?: typeof KEPT;
}

/** The account of all calls: takes them in, prices them and lets old ones go, a few at a time. */
export class Book {
  readonly days: Days;
  readonly notes: Notes;
  readonly totals: Totals;
  readonly prices: Prices;
  readonly calls: CallStore;
  readonly #options: BookOptions;

  constructor(options: BookOptions) {
    const { database, settings } = options;
    this.#options = options;
    this.days = new Days(settings.timeZone);
    this.notes = new Notes(database);
    this.totals = new Totals(database);
    this.prices = new Prices(settings.prices);
    this.calls = new CallStore(database, this.days, this.prices);
    this.calls.horizon = this.#horizon();
  }

  /** Once the prices are loaded, a few calls are in the book before this first yields. */
  async add(calls: readonly Call[]): Promise<void> {
    if (calls.length > 0 && !this.prices.isLoaded) await this.prices.load();
    for (let start = 0; start < calls.length; start += ROWS_AT_ONCE) {
      if (start > 0) await this.#pause();
      const slice = calls.slice(start, start + ROWS_AT_ONCE);
      const rows = this.#options.database.transaction(() =>
        slice.flatMap((call) => this.calls.add(call) ?? []),
      );
      for (const row of rows) this.#options.changed(row);
    }
  }

  /** What was spent before the export was switched on stays here. */
  keepForExport(isOn: boolean): void {
    const from = isOn ? (this.notes.get<number>('exports from') ?? Date.now()) : null;
    this.calls.exportsFrom = from ?? Number.POSITIVE_INFINITY;
    this.notes.set('exports from', from);
  }

  /** Gives a pane the calls that its session has made since then, and that no pane has. */
  async claim(uid: string, session: string, since: number): Promise<void> {
    while (this.calls.claim(uid, session, since, ROWS_AT_ONCE) > 0) {
      this.#options.changed({ uid, task: '' });
      await this.#pause();
    }
  }

  /** Prices the kept calls anew, if the user's prices or the release, and so the table, have changed. */
  async reprice(): Promise<void> {
    const { database, settings, changed } = this.#options;
    const basis = JSON.stringify([VERSION, settings.prices]);
    const isSame = this.notes.get('prices') === basis;
    const next = `SELECT * FROM usage_calls WHERE id > ? ORDER BY id LIMIT ${ROWS_AT_ONCE}`;
    let rows = isSame ? [] : database.all<CallRow>(next, '');
    if (rows.length > 0) await this.prices.load();
    for (let after = ''; rows.length > 0; after = rows.at(-1)?.id ?? '') {
      await this.#pause();
      rows = database.all<CallRow>(next, after);
      const repriced = rows.map((row) => ({ ...row, cost: this.prices.costOf(pricedOf(row)) }));
      const stale = repriced.filter(({ cost }, index) => cost !== rows[index]?.cost);
      database.transaction(() => {
        for (const { id, cost } of stale)
          database.run('UPDATE usage_calls SET cost = ? WHERE id = ?', cost, id);
      });
      for (const row of stale) changed(row);
    }
    this.notes.set('prices', basis);
  }

  async prune(): Promise<void> {
    const { database, kept = KEPT } = this.#options;
    this.calls.horizon = this.#horizon();
    this.notes.set('horizon', this.calls.horizon);
    const old = `SELECT rowid FROM usage_calls WHERE at < ? LIMIT ${ROWS_AT_ONCE}`;
    while (database.run(`DELETE FROM usage_calls WHERE rowid IN (${old})`, this.calls.horizon) > 0)
      await this.#pause();
    const firstDay = this.days.of(Date.now() - TOTALS_KEPT_DAYS * DAY_MS);
    database.run('DELETE FROM usage_totals WHERE day < ? OR calls = 0', firstDay);
    // Only those of one file, alert or pane, which have a colon.
    database.run("DELETE FROM usage_notes WHERE key LIKE '%:%' AND at < ?", Date.now() - kept.days * DAY_MS);
  }

  /** It never goes back, or the calls that were let go would count again. */
  #horizon(): number {
    const { database, kept = KEPT } = this.#options;
    const nth = 'SELECT at FROM usage_calls ORDER BY at DESC LIMIT 1 OFFSET ?';
    const byNumber = database.get<{ at: number }>(nth, kept.calls - 1)?.at ?? 0;
    // Counted from the newest call, so that a clock that jumps ahead does not shut out all that follows.
    const newest = Math.min(Date.now(), database.get<{ at: number }>(nth, 0)?.at ?? Date.now());
    return Math.max(newest - kept.days * DAY_MS, byNumber, this.notes.get<number>('horizon') ?? 0);
  }

  async #pause(): Promise<void> {
    await nextTurn();
    this.#options.stopping.throwIfAborted();
  }
}
