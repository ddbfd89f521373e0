import { isRefused, Refused, Unreachable } from '@beckon/shared/client/errors';
import { type EventCarrier, EventLink } from '@beckon/shared/client/event-link';
import type { RelayClient } from '@beckon/shared/client/relay-client';
import type { RelayEvent } from '@beckon/shared/protocol/events';
import type { Output } from '@beckon/shared/protocol/output';
import type { Pane, SourceStatus } from '@beckon/shared/protocol/pane';
import { Store } from '@beckon/shared/ui/state/store';
import { scoped } from './base.ts';
import { recallPanes } from './recall.ts';

export type Link = 'connecting' | 'live' | 'reconnecting' | 'offline' | 'login';

export interface LiveListener {
  /** After `panes` has taken the event in. */
  event(event: RelayEvent): void;
  unauthorized(): void;
}

/** A relay that restarts is back within this. A page in view has missed two heartbeats by then. */
const OFFLINE_AFTER_MS = 4500;
const HEARTBEAT_SECONDS = { awake: 2, dozing: 20 };

/** The panes as the relay last told them, and the state of the link that tells. */
export class Live extends Store {
  readonly panes = new Map<string, Pane>();
  sources: readonly SourceStatus[] = [];
  /** What of the user's adapters.yaml is not in force. */
  ruleFaults: readonly string[] = [];
  link: Link = 'connecting';
  /** When the relay was last heard; undefined while nothing is known, from it or from an earlier visit. */
  heardAt: number | undefined;
  /** What the relay said, if it refuses this page for something other than its token. */
  refusal = '';
  private readonly listener: LiveListener;
  private readonly watchers = new Map<string, (output: Output) => void>();
  /** The link is being renewed because the page came back into view, and was not seen to fail. */
  isResuming = false;
  private stream: EventLink | undefined;
  private offlineTimer: number | undefined;
  /** Over HTTP/1.1 all tabs share six connections, so only the one that was last opened or shown holds a stream. */
  private readonly tabs = new BroadcastChannel(scoped('stream'));
  private holdsStream = false;
  private isVigilant = false;
  private isReconnectDue = false;

  constructor(listener: LiveListener) {
    super();
    this.listener = listener;
    // A phone kills a background connection without a word, so coming back always makes a new one.
    document.addEventListener('visibilitychange', () => {
      this.isResuming = true;
      if (this.isDozing) clearTimeout(this.offlineTimer);
      if (!document.hidden) {
        this.doubt();
        this.claimStream();
      }
      this.reconnect();
    });
    this.tabs.onmessage = () => {
      if (this.holdsStream) this.reconnectSoon();
      this.holdsStream = false;
    };
    addEventListener('online', () => this.reconnect());
    addEventListener('offline', () => this.reconnect());
  }

  get loaded(): boolean {
    return this.heardAt !== undefined;
  }

  /** The link is down, and not merely being renewed. */
  get isDown(): boolean {
    return this.link === 'offline' || this.link === 'login';
  }

  private get isDozing(): boolean {
    return document.hidden && !this.isVigilant;
  }

  /** By `uid`, or else the newest holder of a `pane_id`. */
  find(id: string): Pane | undefined {
    const holders = () => [...this.panes.values()].filter((pane) => pane.pane_id === id);
    return this.panes.get(id) ?? holders().sort((a, b) => b.started_at.localeCompare(a.started_at))[0];
  }

  start(client: RelayClient): void {
    this.stream?.close();
    const carrier: EventCarrier = {
      poll: (query, signal) => client.poll(query, signal),
      events: async (query, signal) =>
        this.holdsStream
          ? client.events(query, signal)
          : (await import('./socket-events.ts')).socketEvents(client, query, signal),
    };
    this.claimStream();
    this.stream = new EventLink(carrier, {
      event: (event) => this.take(event),
      lost: (error) => this.lose(error),
    });
    this.isResuming = true;
    void this.recall();
    this.expectNews();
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
    clearTimeout(this.offlineTimer);
    this.link = 'connecting';
    this.changed();
  }

  reconnect(): void {
    const watch = document.hidden ? [] : [...this.watchers.keys()];
    this.stream?.open({ watch, heartbeatSeconds: HEARTBEAT_SECONDS[this.isDozing ? 'dozing' : 'awake'] });
  }

  /** While set, a hidden page notices a silent link as soon as one in view. */
  setVigilant(isVigilant: boolean): void {
    this.isVigilant = isVigilant;
    if (document.hidden) this.reconnectSoon();
  }

  /** Stops calling the data live until the relay is heard again. */
  doubt(): void {
    if (!this.stream || this.link === 'offline' || this.link === 'login') return;
    if (document.hidden || this.isResuming) this.expectNews();
    this.setLink('reconnecting');
  }

  /** Passes on a pane's output while the page is visible, until the returned function is called. */
  watch(uid: string, watcher: (output: Output) => void): () => void {
    this.watchers.set(uid, watcher);
    this.reconnectSoon();
    return () => {
      if (this.watchers.get(uid) === watcher) this.watchers.delete(uid);
      this.reconnectSoon();
    };
  }

  /** Many changes at once make one new connection. */
  private reconnectSoon(): void {
    this.isReconnectDue = true;
    queueMicrotask(() => {
      if (this.isReconnectDue) this.reconnect();
      this.isReconnectDue = false;
    });
  }

  private claimStream(): void {
    this.holdsStream = true;
    this.tabs.postMessage('claimed');
  }

  /** Shows what an earlier visit stored, unless the relay is quicker. */
  private async recall(): Promise<void> {
    const { panes, heardAt } = await recallPanes();
    if (!panes || this.loaded || !this.stream) return;
    for (const pane of panes.list) this.panes.set(pane.uid, pane);
    this.sources = panes.sources;
    this.heardAt = heardAt;
    this.changed();
  }

  private take(event: RelayEvent): void {
    this.heardAt = Date.now();
    this.refusal = '';
    if (this.isDozing) clearTimeout(this.offlineTimer);
    else this.expectNews();
    if (event.event === 'snapshot') {
      this.panes.clear();
      for (const pane of event.panes) this.panes.set(pane.uid, pane);
      this.sources = event.sources;
      this.ruleFaults = event.rule_faults;
      this.link = 'live';
      this.changed();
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
    this.setLink('live');
    this.listener.event(event);
  }

  private lose(error: unknown): void {
    const before = this.refusal;
    this.refusal = error instanceof Refused ? error.message : '';
    this.isResuming = false;
    if (isRefused(error, 'unauthorized')) this.listener.unauthorized();
    else if (error instanceof Unreachable && error.needsLogin) this.setLink('login');
    else if (this.link === 'live' && navigator.onLine) this.doubt();
    else if (this.link !== 'reconnecting' || document.hidden || !navigator.onLine) this.setLink('offline');
    if (this.refusal !== before) this.changed();
  }

  private expectNews(): void {
    clearTimeout(this.offlineTimer);
    this.offlineTimer = window.setTimeout(
      () => this.link === 'login' || this.setLink('offline'),
      OFFLINE_AFTER_MS,
    );
  }

  private setLink(link: Link): void {
    if (link === this.link) return;
    this.link = link;
    this.changed();
  }
}
