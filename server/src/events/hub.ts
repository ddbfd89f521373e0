import { randomBytes } from 'node:crypto';
import type { RelayEvent } from '@beckon/shared/protocol/events';
import type { Core, CoreEvent } from '../core.ts';

/** Room for every pane of a large server, and for the replies of a long absence. */
const MAX_KEPT = 2000;

export type FeatureEvent = Extract<
  RelayEvent,
  {
    event:
      | 'task_update'
      | 'task_removed'
      | `${'quick_replies' | 'projects' | 'chats' | 'conductor' | 'usage' | 'workspaces'}_update`;
  }
>;

/** What features add to a snapshot. */
export type SnapshotExtras = () => Pick<
  Extract<RelayEvent, { event: 'snapshot' }>,
  'has_tasks' | 'has_budgets'
>;

type KeptEvent = CoreEvent | FeatureEvent;

export interface Message {
  readonly event: RelayEvent;
  /** Only the events that a client can resume from have one. */
  readonly id?: string;
}

/**
 * Keeps the latest event about each pane and reply, in the order in which they happened. A client is only a
 * cursor into that sequence: a slow one skips the states that it was too slow for, one that comes back
 * resumes, and nothing is buffered for either. A cursor from before the oldest event kept gets a snapshot.
 */
export class Hub {
  readonly #core: Core;
  readonly #extras: SnapshotExtras | undefined;
  readonly #epoch = randomBytes(6).toString('hex');
  readonly #latest = new Map<string, { event: KeptEvent; sequence: number }>();
  readonly #listeners = new Set<() => void>();
  #sequence = 0;
  #floor = 0;

  constructor(core: Core, extras?: SnapshotExtras) {
    this.#core = core;
    this.#extras = extras;
    core.subscribe((event) => this.publish(event));
  }

  publish(event: KeptEvent): void {
    const key = subjectOf(event);
    this.#latest.delete(key);
    this.#latest.set(key, { event, sequence: ++this.#sequence });
    for (const [oldestKey, { sequence }] of this.#latest) {
      if (this.#latest.size <= MAX_KEPT) break;
      this.#latest.delete(oldestKey);
      this.#floor = sequence;
    }
    for (const listener of this.#listeners) listener();
  }

  /** Calls back after each event, until the returned function is called. */
  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** What brings a client up to date whose last event had this id. */
  after(lastId: string | undefined): Message[] {
    const cursor = this.#cursorOf(lastId);
    if (cursor === undefined) return [this.#snapshot()];
    if (cursor === this.#sequence) return [];
    const missed = [...this.#latest.values()].filter(({ sequence }) => sequence > cursor);
    return missed.map(({ event, sequence }) => ({ event, id: this.#idOf(sequence) }));
  }

  #snapshot(): Message {
    const { panes, sources, rules } = this.#core;
    return {
      event: {
        event: 'snapshot',
        panes: panes.list(),
        sources: sources.list(),
        rule_faults: rules.status().faults,
        ...this.#extras?.(),
      },
      id: this.#idOf(this.#sequence),
    };
  }

  #idOf(sequence: number): string {
    return `${this.#epoch}-${sequence}`;
  }

  #cursorOf(id = ''): number | undefined {
    const [, epoch, digits] = /^(\w+)-(\d+)$/.exec(id) ?? [];
    const cursor = Number(digits);
    return epoch === this.#epoch && cursor >= this.#floor && cursor <= this.#sequence ? cursor : undefined;
  }
}

function subjectOf(event: KeptEvent): string {
  if (event.event === 'task_update' || event.event === 'task_removed') return `task ${event.id}`;
  if (!('uid' in event)) return event.event;
  return event.event === 'reply_update' ? `reply ${event.reply_id}` : `pane ${event.uid}`;
}
