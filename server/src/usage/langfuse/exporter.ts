import type { ExportStatus } from '@beckon/shared/protocol/usage';
import type { LangfuseSettings } from '../../config/usage.ts';
import type { Database } from '../../store/database.ts';
import type { CallRow } from '../call-store.ts';
import type { Chores } from '../chores.ts';
import type { Owners } from '../owners.ts';
import { type Outcome, post } from './post.ts';
import { tracesOf } from './spans.ts';

/** About 100 kB. It is also the most that one unclear answer can cost. */
const BATCH = 100;
/** A message without an end is taken as it is after this long. Its agent was stopped. */
const PARTIAL_RESTS_MS = 15 * 60 * 1000;
const RETRY_MS = { first: 2000, most: 5 * 60 * 1000 };
/** A stop waits this long for an answer, since calls without one stay in doubt. */
const STOP_GRACE_MS = 3000;

const DUE_AT = `changed_at + iif(is_whole, ?1, max(?1, ${PARTIAL_RESTS_MS}))`;

export interface ExporterParts {
  readonly settings: LangfuseSettings;
  readonly database: Database;
  readonly owners: Pick<Owners, 'projectOf'>;
  readonly chores: Chores;
  /** Its status has changed. */
  readonly changed: () => void;
  readonly warn: (message: string) => void;
}

/**
 * Sends each call at most once, because Langfuse would count a repeat. A call is marked `unsure` on the disk
 * before it leaves, and waits again only if the answer proves that it was not taken. To keep such doubts rare,
 * an empty request goes first: an outage or a wrong key then costs no call.
 */
export class Exporter {
  readonly #parts: ExporterParts;
  readonly #abandon = new AbortController();
  #failure: string | null = null;
  #failures = 0;
  /** A round is under way, or waits after a failure. */
  #isBusy = false;

  constructor(parts: ExporterParts) {
    this.#parts = parts;
    parts.chores.stopping.addEventListener('abort', () =>
      setTimeout(() => this.#abandon.abort(), STOP_GRACE_MS).unref(),
    );
  }

  status(): ExportStatus {
    const select =
      'SELECT export, count(*) AS calls FROM usage_calls WHERE export IS NOT NULL GROUP BY export';
    const rows = this.#parts.database.all<{ export: Outcome['state']; calls: number }>(select);
    const counts = Object.fromEntries(rows.map((row) => [row.export, row.calls]));
    return { sent: 0, waiting: 0, unsure: 0, refused: 0, ...counts, failure: this.#failure };
  }

  /** Call it at the start, and whenever calls have been added. */
  plan(): void {
    const { database, settings, chores } = this.#parts;
    if (this.#isBusy) return;
    const select = `SELECT min(${DUE_AT}) AS at FROM usage_calls WHERE export = 'waiting'`;
    const dueAt = database.get<{ at: number | null }>(select, settings.delayMs)?.at;
    // Waiting a little longer gathers several calls into a request.
    if (dueAt)
      chores.soon('the export', Math.min(dueAt - Date.now(), PARTIAL_RESTS_MS) + settings.delayMs / 2, () =>
        this.#round(),
      );
  }

  async #round(): Promise<void> {
    this.#isBusy = true;
    const outcome = await this.#sendAll().catch(
      (error: Error): Outcome => ({ state: 'waiting', failure: error.message }),
    );
    const { chores, changed, warn } = this.#parts;
    const { failure = null, waitMs = 0 } = outcome;
    if (failure && failure !== this.#failure) warn(`the export to Langfuse: ${failure}`);
    this.#failure = failure;
    this.#failures = failure ? this.#failures + 1 : 0;
    this.#isBusy = failure !== null;
    const backOffMs = Math.min(RETRY_MS.most, RETRY_MS.first * 2 ** (this.#failures - 1));
    if (failure) chores.soon('the export', Math.max(waitMs, backOffMs), () => this.#round());
    else this.plan();
    changed();
  }

  async #sendAll(): Promise<Outcome> {
    const { settings, chores, owners } = this.#parts;
    const send = (calls: CallRow[]): Promise<Outcome> =>
      post(settings, tracesOf(calls), this.#abandon.signal);
    let outcome = await send([]);
    // A service that wants no empty request has still shown that it is there.
    if (outcome.state === 'refused') outcome = { state: 'sent' };
    while (!outcome.failure && !chores.stopping.aborted) {
      const calls = this.#due();
      if (calls.length === 0) break;
      this.#mark(calls, 'unsure');
      outcome = await send(calls.map((call) => ({ ...call, project: owners.projectOf(call) ?? '' })));
      this.#mark(calls, outcome.state);
    }
    return outcome;
  }

  #due(): CallRow[] {
    const select = `SELECT * FROM usage_calls WHERE export = 'waiting' AND ${DUE_AT} <= ?2 ORDER BY at LIMIT ${BATCH}`;
    return this.#parts.database.all<CallRow>(select, this.#parts.settings.delayMs, Date.now());
  }

  #mark(calls: readonly CallRow[], state: Outcome['state']): void {
    const { database } = this.#parts;
    database.durably(() => {
      for (const { id } of calls) database.run('UPDATE usage_calls SET export = ? WHERE id = ?', state, id);
    });
  }
}
