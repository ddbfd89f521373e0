import type { MemoryAlert } from '@beckon/shared/protocol/pane';
import { sizeInWords } from '@beckon/shared/protocol/size';
import type { Database } from '../store/database.ts';
import type { Kill } from './blame.ts';

const SCHEMA = ['CREATE TABLE memory_alerts (uid TEXT PRIMARY KEY, json TEXT NOT NULL);'];

/** An alert stands until the use is well below the limit, so that one which hovers there does not blink. */
const CALM_SHARE = 0.8;
/** A build that spikes every few minutes is one piece of news. */
const NEWS_AGAIN_MS = 30 * 60_000;

interface Standing {
  /** Left out once it is dismissed. */
  readonly alert?: MemoryAlert;
  /** From the passing of the limit until it would be news again. */
  readonly spell?: { readonly calmSince?: number };
}

/** Each pane's memory alert. It is stored, so that a restart neither repeats nor loses one. */
export class Alerts {
  readonly #database: Database;
  readonly #limit: number;
  readonly #warn: (message: string) => void;
  readonly #standings = new Map<string, Standing>();
  /** Above the limit at the last round. A single round is no alert. */
  readonly #wereAbove = new Set<string>();

  constructor(database: Database, limit: number, warn: (message: string) => void) {
    this.#database = database;
    this.#limit = limit;
    this.#warn = warn;
    database.migrate('memory', SCHEMA);
    for (const { uid, json } of database.all<{ uid: string; json: string }>('SELECT * FROM memory_alerts')) {
      this.#standings.set(uid, JSON.parse(json));
    }
  }

  uids(): string[] {
    return [...this.#standings.keys()];
  }

  of(uid: string): MemoryAlert | undefined {
    const { alert, spell } = this.#standings.get(uid) ?? {};
    return alert?.kind === 'high' && spell?.calmSince !== undefined ? undefined : alert;
  }

  /** Takes a round's figure. Gives the alert, if it is a new one. */
  measured(uid: string, bytes: number): MemoryAlert | undefined {
    const isAbove = this.#limit > 0 && bytes > this.#limit;
    const staysAbove = isAbove && this.#wereAbove.has(uid);
    if (isAbove) this.#wereAbove.add(uid);
    else this.#wereAbove.delete(uid);

    const { alert, spell } = this.#standings.get(uid) ?? {};
    if (!spell) return staysAbove ? this.#raise(uid, bytes) : undefined;
    if (spell.calmSince === undefined) {
      const isCalm = this.#limit === 0 || bytes < this.#limit * CALM_SHARE;
      if (isCalm) this.#save(uid, { alert, spell: { calmSince: Date.now() } });
    } else if (staysAbove) {
      this.#save(uid, { alert, spell: {} });
    } else if (Date.now() - spell.calmSince >= NEWS_AGAIN_MS) {
      this.#save(uid, { alert: this.of(uid) });
    }
    return undefined;
  }

  killed({ uid, isCertain, name = 'A process', bytes }: Kill): MemoryAlert {
    const size = bytes === undefined ? '' : ` at ${sizeInWords(bytes)}`;
    const text = `${name} was ${isCertain ? '' : 'probably '}killed${size}: out of memory.`;
    const alert = { kind: 'killed', at: new Date().toISOString(), text, certain: isCertain } as const;
    this.#save(uid, { ...this.#standings.get(uid), alert });
    return alert;
  }

  dismiss(uid: string): void {
    this.#save(uid, { spell: this.#standings.get(uid)?.spell });
  }

  forget(uid: string): void {
    this.#wereAbove.delete(uid);
    if (this.#standings.has(uid)) this.#save(uid, {});
  }

  #raise(uid: string, bytes: number): MemoryAlert {
    const text = `Its processes reached ${sizeInWords(bytes)}, above the limit of ${sizeInWords(this.#limit)}.`;
    const alert = { kind: 'high', at: new Date().toISOString(), text } as const;
    this.#save(uid, { alert, spell: {} });
    return alert;
  }

  #save(uid: string, standing: Standing): void {
    const isEmpty = !standing.alert && !standing.spell;
    if (isEmpty) this.#standings.delete(uid);
    else this.#standings.set(uid, standing);
    try {
      if (isEmpty) this.#database.run('DELETE FROM memory_alerts WHERE uid = ?', uid);
      else this.#database.run('REPLACE INTO memory_alerts VALUES (?, ?)', uid, JSON.stringify(standing));
    } catch (error) {
      // A full disk must not keep the alert from being shown.
      this.#warn(`a memory alert could not be stored: ${(error as Error).message}`);
    }
  }
}
