import { cut } from '@beckon/shared/notify/question';
import type { Database } from '../store/database.ts';
import type { Bulletin, Bulletins } from './bulletin.ts';
import type { Recipient } from './recipient.ts';
import { Table } from './table.ts';

/** It outlasts any quiet hours, and a night without a line. After that only its id is kept. */
const NEWS_FOR_MS = 24 * 60 * 60_000;
/** Of each kind, so that a flood of one pushes out no other. */
const MAX_OF_A_KIND = 1000;
const MAX_TEXT_LENGTH = 4000;
const BY_URGENCY = ['need', 'budget', 'workspace', 'approval', 'heartbeat'] as const;

interface Posted {
  readonly kind: Bulletin['kind'];
  readonly at: number;
  /** Left out once it is no news. */
  readonly bulletin?: Bulletin;
  readonly told: readonly string[];
}

/** It exists before the notifier, so that features can post as they start. */
export class BulletinBoard implements Bulletins {
  readonly #table: Table<Posted>;
  #listener: (() => void) | undefined;

  constructor(database: Database, warn: (message: string) => void) {
    this.#table = new Table(database, 'bulletins', warn);
  }

  post(bulletin: Bulletin): void {
    const { id, kind, text } = bulletin;
    if (this.#table.get(id)) return;
    this.#makeRoom(kind);
    const kept = { ...bulletin, text: cut(text, MAX_TEXT_LENGTH) };
    this.#table.set(id, { kind, at: Date.now(), bulletin: kept, told: [] });
    this.#listener?.();
  }

  onPost(listener: () => void): void {
    this.#listener = listener;
  }

  /** The most urgent that it has not heard, and of those the oldest. */
  nextFor({ id, since, bulletinKinds }: Recipient): Bulletin | undefined {
    const from = Math.max(since, Date.now() - NEWS_FOR_MS);
    const untold = this.#table
      .entries()
      .map(([, posted]) => posted)
      .filter(({ bulletin, kind, at, told }) => {
        return bulletin && at >= from && bulletinKinds.includes(kind) && !told.includes(id);
      });
    untold.sort((a, b) => BY_URGENCY.indexOf(a.kind) - BY_URGENCY.indexOf(b.kind) || a.at - b.at);
    return untold[0]?.bulletin;
  }

  markTold(id: string, recipientId: string): void {
    const posted = this.#table.get(id);
    if (posted) this.#table.set(id, { ...posted, told: [...posted.told, recipientId] });
  }

  #makeRoom(kind: Bulletin['kind']): void {
    const entries = this.#table.entries().sort(([, a], [, b]) => a.at - b.at);
    for (const [id, posted] of entries) {
      const isSuperseded = kind === 'heartbeat' && posted.kind === kind;
      const isOld = isSuperseded || Date.now() - posted.at > NEWS_FOR_MS;
      if (posted.bulletin && isOld) this.#table.set(id, { kind: posted.kind, at: posted.at, told: [] });
    }
    const alike = entries.filter(([, posted]) => posted.kind === kind);
    for (const [id] of alike.slice(0, 1 - MAX_OF_A_KIND)) this.#table.delete(id);
  }
}
