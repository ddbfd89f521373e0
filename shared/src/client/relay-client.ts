import type {
  Device,
  Pairing,
  PairingRequest,
  Redeemed,
  RedeemRequest,
  Session,
  Ticket,
} from '../protocol/access.ts';
import type { Conversation, ConversationQuery } from '../protocol/conversation.ts';
import type { EventBatch } from '../protocol/events.ts';
import type { HooksStatus } from '../protocol/hooks.ts';
import type { HttpsWay } from '../protocol/https.ts';
import type { AuditEntry, ContinueRequest, ReplyOutcome, SavedPicture } from '../protocol/input.ts';
import type {
  Neighbour,
  NotifyPreferences,
  PresenceRequest,
  PushStatus,
  SubscribeRequest,
} from '../protocol/notify.ts';
import type { Output, SearchResult } from '../protocol/output.ts';
import type { Continuation, Pane, PanePatch, SourceStatus } from '../protocol/pane.ts';
import type { QuickReplies, QuickRepliesRequest } from '../protocol/quick-replies.ts';
import type { Explanation } from '../protocol/rules.ts';
import { errorOf, Unreachable } from './errors.ts';
import type { Reply } from './reply.ts';

/** A reply waits for a quiet desk and then for its effect, about five seconds in all. */
export const TIMEOUT_MS = 12_000;
/** A megabyte, over a poor mobile link. */
const UPLOAD_TIMEOUT_MS = 90_000;

const REPLY_ROUTES = { answer: 'input', message: 'messages', interrupt: 'interrupt', keys: 'keys' } as const;

type Query = Record<string, string | number | undefined>;

interface EventQuery {
  readonly watch: readonly string[];
  /** The id of the last event that was heard. */
  readonly after: string | undefined;
}

export type AuditQuery = Partial<
  Pick<AuditEntry, 'action' | 'state' | 'device'> & {
    before: number;
    limit: number;
    pane: string;
    prompt_id: string;
    q: string;
  }
>;

/** The relay's routes. A call throws `Refused` when the relay says no, and `Unreachable` when it says nothing. */
export class RelayClient {
  readonly base: string;
  private readonly token: string | undefined;
  private signal: AbortSignal | undefined;

  /** `base` is the app's address, sub-path included. */
  constructor(base: string, token?: string) {
    this.base = base.endsWith('/') ? base : `${base}/`;
    this.token = token;
  }

  /** A client whose calls end, as `Unreachable`, when the signal is aborted. */
  until(signal: AbortSignal): RelayClient {
    const client: RelayClient = Object.create(this);
    client.signal = signal;
    return client;
  }

  health(): Promise<unknown> {
    return this.call('GET', 'health');
  }

  redeem(request: RedeemRequest): Promise<Redeemed> {
    return this.call('POST', 'pairings/redeem', request);
  }

  createPairing(request: PairingRequest): Promise<Pairing> {
    return this.call('POST', 'pairings', request);
  }

  session(): Promise<Session> {
    return this.call('GET', 'session');
  }

  devices(): Promise<Device[]> {
    return this.call('GET', 'devices');
  }

  revoke(deviceId: string): Promise<void> {
    return this.call('DELETE', `devices/${encodeURIComponent(deviceId)}`);
  }

  sources(): Promise<SourceStatus[]> {
    return this.call('GET', 'sources');
  }

  hooks(): Promise<HooksStatus> {
    return this.call('GET', 'hooks');
  }

  push(): Promise<PushStatus> {
    return this.call('GET', 'push');
  }

  pushKey(): Promise<{ key: string }> {
    return this.call('GET', 'push/key');
  }

  subscribe(request: SubscribeRequest): Promise<PushStatus> {
    return this.call('POST', 'push/subscription', request);
  }

  unsubscribe(): Promise<PushStatus> {
    return this.call('DELETE', 'push/subscription');
  }

  choosePushes(patch: Partial<NotifyPreferences>): Promise<PushStatus> {
    return this.call('PATCH', 'push/preferences', patch);
  }

  testPush(): Promise<PushStatus> {
    return this.call('POST', 'push/test');
  }

  neighbour(): Promise<Neighbour> {
    return this.call('GET', 'push/neighbour');
  }

  nameNeighbour(device: string): Promise<PushStatus> {
    return this.call('PUT', 'push/neighbour', { device });
  }

  reportPresence(request: PresenceRequest): Promise<void> {
    return this.call('POST', 'presence', request);
  }

  snooze(uid: string, minutes: number): Promise<Pane> {
    return this.call('POST', `${panePath(uid)}/snooze`, { minutes });
  }

  quickReplies(): Promise<QuickReplies> {
    return this.call('GET', 'quick-replies');
  }

  saveQuickReplies(request: QuickRepliesRequest): Promise<QuickReplies> {
    return this.call('PUT', 'quick-replies', request);
  }

  httpsWays(): Promise<HttpsWay[]> {
    return this.call('GET', 'https');
  }

  startDemo(): Promise<void> {
    return this.call('POST', 'demo');
  }

  stopDemo(): Promise<void> {
    return this.call('DELETE', 'demo');
  }

  panes(): Promise<Pane[]> {
    return this.call('GET', 'panes');
  }

  pane(uid: string): Promise<Pane> {
    return this.call('GET', panePath(uid));
  }

  explain(uid: string): Promise<Explanation> {
    return this.call('GET', `${panePath(uid)}/explain`);
  }

  savePicture(uid: string, base64: string): Promise<SavedPicture> {
    return this.call('POST', `${panePath(uid)}/pictures`, { data: base64 }, UPLOAD_TIMEOUT_MS);
  }

  continueLater(uid: string, request: ContinueRequest): Promise<Pane> {
    return this.call('POST', `${panePath(uid)}/continue`, request);
  }

  removeContinuation(uid: string): Promise<Continuation> {
    return this.call('DELETE', `${panePath(uid)}/continue`);
  }

  updatePane(uid: string, patch: PanePatch): Promise<Pane> {
    return this.call('PATCH', panePath(uid), patch);
  }

  markSeen(uid: string): Promise<void> {
    return this.call('POST', `${panePath(uid)}/seen`);
  }

  dismissPane(uid: string): Promise<void> {
    return this.call('DELETE', panePath(uid));
  }

  output(uid: string, range: { from?: number; limit: number }): Promise<Output> {
    return this.call('GET', withQuery(`${panePath(uid)}/output`, range));
  }

  conversation(uid: string, query: ConversationQuery): Promise<Conversation> {
    return this.call('GET', withQuery(`${panePath(uid)}/conversation`, { ...query }));
  }

  search(query: { q: string; pane?: string; limit?: number }): Promise<SearchResult> {
    return this.call('GET', withQuery('search', query));
  }

  audit(query: AuditQuery): Promise<AuditEntry[]> {
    return this.call('GET', withQuery('audit', query));
  }

  /** Safe to repeat: the relay types a `reply_id` once. */
  send({ uid, action, request }: Reply): Promise<ReplyOutcome> {
    return this.call('POST', `${panePath(uid)}/${REPLY_ROUTES[action]}`, request);
  }

  outcome(replyId: string): Promise<ReplyOutcome> {
    return this.call('GET', `replies/${encodeURIComponent(replyId)}`);
  }

  /** The raw stream, which `EventLink` reads and keeps open. */
  events(query: EventQuery & { heartbeatSeconds: number }, signal: AbortSignal): Promise<Response> {
    const { watch, after, heartbeatSeconds: heartbeat } = query;
    return this.request(
      'GET',
      withQuery('events', { watch: watch.join(','), after, heartbeat }),
      undefined,
      signal,
    );
  }

  ticket(): Promise<Ticket> {
    return this.call('POST', 'tickets');
  }

  poll({ watch, after }: EventQuery, signal: AbortSignal): Promise<EventBatch> {
    return this.until(signal).call('GET', withQuery('events/poll', { watch: watch.join(','), after }));
  }

  /** Public, as is `request`, for the routes that only parts loaded on demand use. */
  async call<Result>(method: string, path: string, body?: object, timeoutMs = TIMEOUT_MS): Promise<Result> {
    // Not `AbortSignal.any`, which iOS 16 lacks.
    const call = new AbortController();
    const abort = () => call.abort();
    const timer = setTimeout(abort, this.signal?.aborted ? 0 : timeoutMs);
    this.signal?.addEventListener('abort', abort);
    try {
      return await resultOf(await this.request(method, path, body, call.signal));
    } finally {
      clearTimeout(timer);
      this.signal?.removeEventListener('abort', abort);
    }
  }

  async request(method: string, path: string, body: object | undefined, signal: AbortSignal) {
    const headers: Record<string, string> = {};
    if (this.token) headers['Beckon-Token'] = this.token;
    if (body) headers['Content-Type'] = 'application/json';

    const init = {
      method,
      headers,
      signal,
      body: body && JSON.stringify(body),
      // A redirect would carry the token to wherever it points.
      redirect: 'manual',
      // Chromium's cache holds a request back while another for the same address hangs.
      cache: 'no-store',
      // For a proxy's own login, also where the extension asks.
      credentials: 'include',
    } as const;
    const response = await this.fetch(new URL(path, this.base), init).catch((cause: unknown) => {
      throw new Unreachable('The relay cannot be reached.', { cause });
    });
    const isPage = response.headers.get('Content-Type')?.startsWith('text/html');
    if (!response.ok || isPage) throw await errorOf(response);
    return response;
  }

  protected fetch(url: URL, init: RequestInit): Promise<Response> {
    return fetch(url, init);
  }
}

async function resultOf<Result>(response: Response): Promise<Result> {
  try {
    return (response.status === 204 ? undefined : await response.json()) as Result;
  } catch (cause) {
    throw new Unreachable("The relay's response did not arrive whole.", { cause });
  }
}

export function panePath(uid: string): string {
  return `panes/${encodeURIComponent(uid)}`;
}

export function withQuery(path: string, query: Query): string {
  const params = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== '') params.set(name, String(value));
  }
  const search = params.toString();
  return search ? `${path}?${search}` : path;
}
