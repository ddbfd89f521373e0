// How the popup and the options page speak with the worker, which alone speaks with the relays.

import type { RuleAct } from '@beckon/shared/client/automation';
import type { Ending } from '@beckon/shared/outbox/changes';
import type { Composed } from '@beckon/shared/outbox/compose';
import type { SeenPane } from '@beckon/shared/outbox/dispatcher';
import type { DeskTarget, Opened } from '@beckon/shared/protocol/desk';
import type { RelayView } from './relay-view.ts';
import { readViews } from './storage.ts';

export interface Requests {
  /** Gives the relay's id. */
  pair(link: string): Promise<string>;
  /** Gives whether the relay could be told to revoke the token. */
  remove(relayId: string): Promise<boolean>;
  submit(relayId: string, composed: Composed, pane: SeenPane): Promise<Ending | undefined>;
  flush(relayId: string): Promise<void>;
  reconnect(relayId: string): Promise<void>;
  markSeen(relayId: string, uid: string): Promise<void>;
  openAtDesk(relayId: string, uid: string, target: DeskTarget): Promise<Opened>;
  actOnRule(relayId: string, act: RuleAct): Promise<unknown>;
  lastLines(relayId: string, uid: string): Promise<string[]>;
  appNotifies(relayId: string): Promise<boolean>;
}

export interface RequestMessage {
  readonly name: keyof Requests;
  readonly args: unknown[];
}

export type ResponseMessage = { readonly result?: unknown } | { readonly fault: string };

/** Sent to every open page whenever something has changed. */
export interface News {
  readonly relays: readonly RelayView[];
  /** The question whose notification opened the popup. */
  readonly wanted?: string;
}

export type PageName = 'popup' | 'options';

const RECONNECT_MS = 200;

export async function ask<Name extends keyof Requests>(
  name: Name,
  ...args: Parameters<Requests[Name]>
): Promise<Awaited<ReturnType<Requests[Name]>>> {
  const response: ResponseMessage = await chrome.runtime.sendMessage({ name, args } satisfies RequestMessage);
  if ('fault' in response) throw new Error(response.fault);
  return response.result as Awaited<ReturnType<Requests[Name]>>;
}

/** Gives the stored state at once, then the worker's. Connecting starts a worker that the browser has stopped. */
export function followWorker(name: PageName, take: (news: News) => void): void {
  let latest: News | undefined;
  const hear = (news: News): void => {
    latest = news;
    take(news);
  };
  const connect = (): void => {
    const port = chrome.runtime.connect({ name });
    port.onMessage.addListener(hear);
    port.onDisconnect.addListener(() => {
      if (latest) hear({ relays: latest.relays.map(inDoubt) });
      setTimeout(connect, RECONNECT_MS);
    });
  };
  void readViews().then((relays) => latest ?? hear({ relays }));
  connect();
}

function inDoubt(relay: RelayView): RelayView {
  return relay.link === 'live' ? { ...relay, link: 'connecting' } : relay;
}
