import { isRefused, Refused, Unreachable } from '@beckon/shared/client/errors';
import { EventStream } from '@beckon/shared/client/event-stream';
import type { RelayClient } from '@beckon/shared/client/relay-client';
import type { RelayEvent } from '@beckon/shared/protocol/events';
import type { Output } from '@beckon/shared/protocol/output';
import type { Pane, SourceStatus } from '@beckon/shared/protocol/pane';
import { Store } from './store.ts';

export type Link = 'connecting' | 'live' | 'reconnecting' | 'offline' | 'login';

export interface LiveListener {
  /** After `panes` has taken the event in. */
  event(event: RelayEvent): void;
  unauthorized(): void;
}

/** A relay that restarts is back within this. */
const OFFLINE_AFTER_MS = 4000;

/** The panes as the relay last told them, and the state of the link that tells. */
export class Live extends Store {
  readonly panes = new Map<string, Pane>();
  sources: readonly SourceStatus[] = [];
  /** What of the user's adapters.yaml is not in force. */
  ruleFaults: readonly string[] = [];
  link: Link = 'connecting';
  /** When the relay was last heard; undefined until the first snapshot. */
  heardAt: number | undefined;
  /** What the relay said, if it refuses this page for something other than its token. */
  refusal = '';
  private readonly listener: LiveListener;
  private readonly watchers = new Map<string, (output: Output) => void>();
  private stream: EventStream | undefined;
  private offlineTimer: number | undefined;

  constructor(listener: LiveListener) {
    super();
    this.listener = listener;
    // A phone kills a background connection without a word, so coming back always makes a new one.
    document.addEventListener('visibilitychange', () => {
      if (!document.hidden) this.doubt();
      if (!document.hidden || this.watchers.size > 0) this.reconnect();
    });
    addEventListener('online', () => this.reconnect());
    addEventListener('offline', () => this.reconnect());
  }

  get loaded(): boolean {
    return this.heardAt !== undefined;
  }

  /** By `uid`, or else the newest holder of a `pane_id`. */
  find(id: string): Pane | undefined {
    const holders = () => [...this.panes.values()].filter((pane) => pane.pane_id === id);
    return this.panes.get(id) ?? holders().sort((a, b) => b.started_at.localeCompare(a.started_at))[0];
  }

  start(client: RelayClient): void {
    this.stream?.close();
    this.stream = new EventStream(client, {
      event: (event) => this.take(event),
      lost: (error) => this.lose(error),
    });
    this.reconnect();
  }

  /** Disconnects, and forgets all that the relay told. */
  stop(): void {
    this.stream?.close();
    this.stream = undefined;
    this.panes.clear();
    this.sources = [];
    this.ruleFaults = [];
    this.heardAt = undefined;
    this.setLink('connecting');
  }

  reconnect(): void {
    this.stream?.open(document.hidden ? [] : [...this.watchers.keys()]);
  }

  /** Passes on a pane's output while the page is visible, until the returned function is called. */
  watch(uid: string, watcher: (output: Output) => void): () => void {
    this.watchers.set(uid, watcher);
    this.reconnect();
    return () => {
      if (this.watchers.get(uid) === watcher) this.watchers.delete(uid);
      this.reconnect();
    };
  }

  private take(event: RelayEvent): void {
    this.heardAt = Date.now();
    if (event.event === 'snapshot') {
      this.panes.clear();
      for (const pane of event.panes) this.panes.set(pane.uid, pane);
      this.sources = event.sources;
      this.ruleFaults = event.rule_faults;
      this.refusal = '';
      this.setLink('live');
    } else if (event.event === 'pane_update') {
      this.panes.set(event.uid, event);
      this.changed();
    } else if (event.event === 'pane_removed') {
      this.panes.delete(event.uid);
      this.changed();
    } else if (event.event === 'sources_update') {
      this.sources = event.sources;
      this.changed();
    } else if (event.event === 'rules_update') {
      this.ruleFaults = event.rule_faults;
      this.changed();
    } else if (event.event === 'output') {
      this.watchers.get(event.uid)?.(event);
    }
    this.listener.event(event);
  }

  private lose(error: unknown): void {
    this.refusal = error instanceof Refused ? error.message : '';
    if (isRefused(error, 'unauthorized')) this.listener.unauthorized();
    else if (error instanceof Unreachable && error.needsLogin) this.setLink('login');
    else this.doubt();
  }

  /** Stops calling the data live until the next snapshot. */
  private doubt(): void {
    if (!this.stream || this.link === 'reconnecting' || this.link === 'offline') return;
    this.setLink('reconnecting');
    this.offlineTimer = window.setTimeout(() => this.setLink('offline'), OFFLINE_AFTER_MS);
  }

  private setLink(link: Link): void {
    clearTimeout(this.offlineTimer);
    this.link = link;
    this.changed();
  }
}
