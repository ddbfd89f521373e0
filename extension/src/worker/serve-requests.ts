import { actOnRule } from '@beckon/shared/client/automation';
import { openAtDesk } from '@beckon/shared/client/desk';
import { messageOf } from '@beckon/shared/client/errors';
import type { RequestMessage, Requests, ResponseMessage } from '../common/requests.ts';
import { pair, unpair } from './pairing.ts';
import type { Relays } from './relays.ts';

const LAST_LINES = 40;

/** Does what the pages ask. The work goes on when the page closes. */
export function serveRequests(relays: Relays): void {
  const requests: Requests = {
    pair: (link) => pair(relays, link),
    remove: (id) => unpair(relays, id),
    submit: async (id, composed, pane) => (await relays.get(id)).dispatcher.submit(composed, pane),
    flush: async (id) => (await relays.get(id)).flush(),
    reconnect: async (id) => (await relays.get(id)).watch.open(),
    markSeen: async (id, uid) => (await relays.get(id)).client.markSeen(uid),
    openAtDesk: async (id, uid, target) => openAtDesk((await relays.get(id)).client, uid, target),
    actOnRule: async (id, act) => actOnRule((await relays.get(id)).client, act),
    appNotifies: async (id) => (await (await relays.get(id)).client.neighbour()).app_notifies,
    async lastLines(id, uid) {
      const { lines, screen } = await (await relays.get(id)).client.output(uid, { limit: LAST_LINES });
      return [...lines, ...screen];
    },
  };

  chrome.runtime.onMessage.addListener(({ name, args }: RequestMessage, _sender, respond) => {
    const serve = requests[name] as (...args: unknown[]) => Promise<unknown>;
    void serve(...args)
      .then((result): ResponseMessage => ({ result }))
      .catch((error: unknown): ResponseMessage => ({ fault: messageOf(error) }))
      .then(respond);
    // This keeps the way open for the response.
    return true;
  });
}
