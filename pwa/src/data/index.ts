// All that the app knows, and every way it has of reaching the relay or the browser's storage.
import type { AuditQuery, RelayClient } from '@beckon/shared/client/relay-client';
import { Dispatcher } from '@beckon/shared/outbox/dispatcher';
import { needsAttention, onlyScrolled } from '@beckon/shared/outbox/entry';
import type { PairingRequest } from '@beckon/shared/protocol/access';
import type { ConversationQuery } from '@beckon/shared/protocol/conversation';
import type { ContinueRequest } from '@beckon/shared/protocol/input';
import type { PanePatch } from '@beckon/shared/protocol/pane';
import { fateWords } from '@beckon/shared/ui/fate';
import { Drafts } from '@beckon/shared/ui/state/drafts';
import { Replies } from '@beckon/shared/ui/state/replies';
import { Signal } from '@beckon/shared/ui/state/store';
import { StoredMap } from '@beckon/shared/ui/state/stored-map';
import { toasts } from '../toasts.ts';
import { Abilities } from './abilities.ts';
import { Access } from './access.ts';
import { Live } from './live.ts';
import { keepSending } from './outbox-triggers.ts';
import { PaneKeeper } from './pane-keeper.ts';
import { Preferences } from './preferences.ts';
import { OUTBOX, wipeStoredOutput } from './storage.ts';
import { TaskNews } from './task-news.ts';

export { follow } from '@beckon/shared/ui/state/store';

export const abilities = new Abilities();
export const access = new Access();
export const preferences = new Preferences();
export const drafts = new Drafts();
export const taskNews = new TaskNews();
/** By `uid`: the `screen_id` that the person said is not a question. */
export const wavedScreens = new StoredMap<string>('not-a-question', 200);

export const replies: Replies<Dispatcher> = new Replies({
  ...OUTBOX,
  dispatcher: (store) =>
    new Dispatcher({
      store,
      client: () => access.client,
      isLinked: () => live.link === 'live',
      isDown: () => live.isDown,
    }),
  drafts,
  report(sent) {
    if (sent.fate.state === 'sending' || sent.terms?.editing) return;
    if (onlyScrolled(sent) || (sent.action === 'keys' && !needsAttention(sent))) return;
    const { label, detail, tone } = fateWords(sent.action, sent.fate);
    toasts.show({ label, tone, detail: `${sent.paneLabel}: ${needsAttention(sent) ? detail : sent.words}` });
  },
});

/** Changes whenever a reply from any device may have changed the audit. */
export const auditNews = new Signal();

/** Changes whenever the conversation of a watched pane may have. */
export const conversationNews = new Signal();

/** Each changes whenever its view must ask the relay again. */
export const featureNews = {
  chats: new Signal(),
  conductor: new Signal(),
  usage: new Signal(),
  workspaces: new Signal(),
};

/** What the last snapshot said of the relay. */
export const relayHas = { budgets: false };

export const live: Live = new Live({
  event(event) {
    keeper.hear(event);
    taskNews.hear(event);
    if (event.event === 'reply_update') replies.dispatcher.hear(event);
    if (event.event === 'reply_update' || event.event === 'snapshot') auditNews.raise();
    if (event.event === 'conversation' || event.event === 'snapshot') conversationNews.raise();
    if (event.event === 'snapshot') void access.loadSession();
    if (event.event === 'snapshot') relayHas.budgets = event.has_budgets === true;
    if (event.event === 'quick_replies_update' || event.event === 'snapshot') refreshQuickReplies();
    for (const [name, news] of Object.entries(featureNews))
      if (event.event === `${name}_update` || event.event === 'snapshot') news.raise();
    if (event.event === 'heartbeat') replies.prune(live.panes);
  },
  unauthorized: () => access.forgetToken({ revoked: true }),
});

const keeper = new PaneKeeper(live);
keepSending(replies, live, () => access.paired);

/** Requests whose results no store holds. */
export const relay = {
  output: (uid: string, range: { from?: number; limit: number }) => access.client.output(uid, range),
  conversation: (uid: string, query: ConversationQuery) => access.client.conversation(uid, query),
  search: (q: string, pane?: string) => access.client.search({ q, pane, limit: 200 }),
  audit: (query: AuditQuery) => access.client.audit(query),
  pane: (uid: string) => access.client.pane(uid),
  explain: (uid: string) => access.client.explain(uid),
  savePicture: (uid: string, base64: string) => access.client.savePicture(uid, base64),
  continueLater: (uid: string, request: ContinueRequest) => access.client.continueLater(uid, request),
  removeContinuation: (uid: string) => access.client.removeContinuation(uid),
  updatePane: (uid: string, patch: PanePatch) => access.client.updatePane(uid, patch),
  markSeen: (uid: string) => access.client.markSeen(uid),
  dismissPane: (uid: string) => access.client.dismissPane(uid),
  devices: () => access.client.devices(),
  revoke: (deviceId: string) => access.client.revoke(deviceId),
  createPairing: (request: PairingRequest) => access.client.createPairing(request),
  httpsWays: () => access.client.httpsWays(),
  hooks: () => access.client.hooks(),
  startDemo: () => access.client.startDemo(),
  stopDemo: () => access.client.stopDemo(),
};

/** Unlike being revoked, this is the person's own choice, so their drafts and replies go too. */
export async function signOutHere(): Promise<void> {
  await replies.store.change((entries) => entries.clear());
  drafts.clear();
  await import('../tasks/data/index.ts').then(({ forgetWriting }) => forgetWriting()).catch(() => {});
  access.forgetToken({ revoked: false });
}

/** Their code is no part of the first load. Where they are shown, a failure to load it is reported. */
function refreshQuickReplies(): void {
  import('./quick-replies.ts').then(({ quickReplies }) => quickReplies.refresh()).catch(() => {});
}

function wipeOutput(): void {
  live.stop();
  void wipeStoredOutput(replies.store);
  wavedScreens.clear();
  refreshQuickReplies();
  drafts.forgetQuestions();
}

let connected: RelayClient | undefined;
access.subscribe(() => {
  const client = access.paired ? access.client : undefined;
  if (client === connected) return;
  connected = client;
  if (!client) return wipeOutput();
  live.start(client);
  void replies.dispatcher.flush();
});
