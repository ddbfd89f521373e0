import { isRefused, Refused, Unreachable } from '@beckon/shared/client/errors';
import { EventLink } from '@beckon/shared/client/event-link';
import type { RelayClient } from '@beckon/shared/client/relay-client';
import type { RelayEvent } from '@beckon/shared/protocol/events';
import type { Pane, SourceStatus } from '@beckon/shared/protocol/pane';
import { type Heard, isDown, type Link } from '../common/relay-view.ts';

const HEARTBEAT_SECONDS = 5;
/** A heartbeat is late, and so is the poll that followed it. */
const SILENT_MS = 8000;
/** A relay that restarts is asked every second for this long. After that, every five. */
const EAGER_MS = 30_000;
const EAGER_PAUSE_MS = 1000;

export interface WatchListener {
  /** After `panes` has taken the event in. */
  event(event: RelayEvent): void;
  linkChanged(before: Link): void;
}

/** The panes of one relay, and whether they can be believed. */
export class RelayWatch {
  readonly panes: Map<string, Pane>;
  sources: readonly SourceStatus[] = [];
  heardAt: number | undefined;
  link: Link = 'connecting';
  refusal: string | undefined;
  private readonly listener: WatchListener;
  private readonly events: EventLink;
  private openedAt = 0;
  private retry: ReturnType<typeof setTimeout> | undefined;

  constructor(client: RelayClient, { panes, heardAt }: Heard, listener: WatchListener) {
    this.panes = new Map(panes.map((pane) => [pane.uid, pane]));
    this.heardAt = heardAt;
    this.listener = listener;
    this.events = new EventLink(client, {
      event: (event) => this.take(event),
      lost: (error) => this.lose(error),
    });
  }

  get isDown(): boolean {
    return isDown(this);
  }

  open(): void {
    if (this.link === 'revoked') return;
    this.close();
    this.openedAt = Date.now();
    this.events.open({ watch: [], heartbeatSeconds: HEARTBEAT_SECONDS });
  }

  /** After a sleep: what was heard before it proves nothing, and the connection is likely dead. */
  doubt(): void {
    if (this.link === 'live') this.setLink('connecting');
    this.open();
  }

  /** Call every few seconds. A link can die without breaking. */
  checkSilence(): void {
    const lastSign = this.link === 'live' ? (this.heardAt ?? 0) : this.openedAt;
    if (!this.isDown && Date.now() - lastSign > SILENT_MS) this.setLink('offline');
  }

  close(): void {
    clearTimeout(this.retry);
    this.retry = undefined;
    this.events.close();
  }

  revoke(): void {
    this.close();
    this.panes.clear();
    this.heardAt = undefined;
    this.setLink('revoked');
  }

  private take(event: RelayEvent): void {
    clearTimeout(this.retry);
    this.retry = undefined;
    this.heardAt = Date.now();
    this.refusal = undefined;
    if (event.event === 'snapshot') {
      this.panes.clear();
      for (const pane of event.panes) this.panes.set(pane.uid, pane);
    }
    if (event.event === 'snapshot' || event.event === 'sources_update') this.sources = event.sources;
    if (event.event === 'pane_update') this.panes.set(event.uid, event);
    if (event.event === 'pane_removed') this.panes.delete(event.uid);
    this.setLink('live');
    this.listener.event(event);
  }

  private lose(error: unknown): void {
    if (isRefused(error, 'unauthorized')) {
      this.revoke();
      return;
    }
    this.refusal = error instanceof Refused ? error.message : undefined;
    this.setLink(error instanceof Unreachable && error.needsLogin ? 'login' : 'offline');
    const wasJustHeard = Date.now() - (this.heardAt ?? 0) < EAGER_MS;
    if (wasJustHeard) this.retry ??= setTimeout(() => this.open(), EAGER_PAUSE_MS);
  }

  private setLink(link: Link): void {
    const before = this.link;
    this.link = link;
    if (link !== before) this.listener.linkChanged(before);
  }
}
