import { homedir } from 'node:os';
import { isRefused } from '@beckon/shared/client/errors';
import { EventLink } from '@beckon/shared/client/event-link';
import { RelayClient } from '@beckon/shared/client/relay-client';
import type { RelayEvent } from '@beckon/shared/protocol/events';
import type { Pane } from '@beckon/shared/protocol/pane';
import { inboxOf } from '@beckon/shared/ui/state/inbox';
import * as vscode from 'vscode';
import { LocalClient } from './local-client.ts';

const SECRET = 'pairing';
const HEARTBEAT_SECONDS = 20;
const REOPEN_MS = 2000;

export interface Paired {
  readonly url: string;
  readonly token: string;
}

/** The relay that this window was paired with, or else the one on this machine, and what it has told. */
export class Connection implements vscode.Disposable {
  client: RelayClient = new LocalClient(localHome());
  paired: Paired | undefined;
  link: 'connecting' | 'live' | 'offline' | 'revoked' = 'connecting';

  readonly #secrets: vscode.SecretStorage;
  readonly #panes = new Map<string, Pane>();
  readonly #changes = new vscode.EventEmitter<void>();
  readonly #listeners: vscode.Disposable[];
  #events: EventLink | undefined;
  #timer: NodeJS.Timeout | undefined;

  readonly onDidChange = this.#changes.event;

  constructor(secrets: vscode.SecretStorage) {
    this.#secrets = secrets;
    // Every window follows a pairing that one of them makes.
    this.#listeners = [
      secrets.onDidChange(() => this.open()),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration('beckon.home') && this.open(),
      ),
    ];
  }

  /** The oldest first. */
  get questions(): Pane[] {
    return inboxOf(this.#panes.values(), () => undefined).questions;
  }

  /** Why no question is known, if none can be. */
  get trouble(): string | undefined {
    if (this.link === 'live') return undefined;
    if (this.link === 'connecting') return 'Beckon is connecting to its relay.';
    if (this.link === 'revoked') return "This editor's access to the relay was revoked. Pair it again.";
    if (this.paired) return `The relay at ${this.paired.url} cannot be reached.`;
    return `No relay is running on ${localHome()}. Start one with "beckon serve", or pair with one elsewhere.`;
  }

  async open(): Promise<void> {
    // A machine without a keyring can still use its own relay.
    const stored = await Promise.resolve(this.#secrets.get(SECRET)).catch(() => undefined);
    this.#close();
    this.paired = stored ? JSON.parse(stored) : undefined;
    this.client = this.paired
      ? new RelayClient(this.paired.url, this.paired.token)
      : new LocalClient(localHome());
    this.#events = new EventLink(this.client, {
      event: (event) => this.#hear(event),
      lost: (error) => this.#lose(error),
    });
    this.#events.open({ watch: [], heartbeatSeconds: HEARTBEAT_SECONDS });
    this.#panes.clear();
    this.#set('connecting');
  }

  async keep(paired: Paired | undefined): Promise<void> {
    await (paired ? this.#secrets.store(SECRET, JSON.stringify(paired)) : this.#secrets.delete(SECRET));
    await this.open();
  }

  dispose(): void {
    this.#close();
    vscode.Disposable.from(this.#changes, ...this.#listeners).dispose();
  }

  #hear(event: RelayEvent): void {
    if (event.event === 'snapshot') {
      this.#panes.clear();
      for (const pane of event.panes) this.#panes.set(pane.uid, pane);
    }
    if (event.event === 'pane_update') this.#panes.set(event.uid, event);
    if (event.event === 'pane_removed') this.#panes.delete(event.uid);
    this.#set('live');
  }

  #lose(error: unknown): void {
    const isTokenVoid = isRefused(error, 'unauthorized');
    // The local relay has only restarted.
    if (isTokenVoid && !this.paired) this.#timer = setTimeout(() => this.open(), REOPEN_MS);
    this.#set(isTokenVoid && this.paired ? 'revoked' : 'offline');
  }

  #set(link: Connection['link']): void {
    this.link = link;
    this.#changes.fire();
  }

  #close(): void {
    clearTimeout(this.#timer);
    this.#events?.close();
  }
}

export function localHome(): string {
  const chosen = vscode.workspace.getConfiguration('beckon').get<string>('home');
  return (chosen || process.env.BECKON_HOME || '~/.beckon').replace(/^~(?=\/|$)/, homedir);
}
