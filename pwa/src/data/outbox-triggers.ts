import { isOpen, isWaiting } from '@beckon/shared/outbox/entry';
import { isFree } from '@beckon/shared/outbox/rules';
import type { Live } from './live.ts';
import type { Replies } from './replies.ts';

const RETRY_MS = 3000;

/** An open page sends the outbox itself, whatever the service worker does. */
export function keepSending(replies: Replies, live: Live, isPaired: () => boolean): void {
  const { courier } = replies;
  const flush = (): void => {
    if (isPaired()) void courier.flush();
  };

  let link = live.link;
  let outlook = '';
  live.subscribe(() => {
    const linkChanged = live.link !== link;
    // What has hung since before the link came or went would hold up the next try.
    if (linkChanged && (live.link === 'offline' || link === 'offline')) courier.giveUpWaiting();
    link = live.link;
    const before = outlook;
    outlook = outlookOf(replies, live);
    if (linkChanged || outlook !== before) flush();
  });
  document.addEventListener('visibilitychange', () => document.hidden || flush());
  setInterval(() => {
    // One that is held changes only with its pane, or by the person's hand.
    if (replies.all().some((sent) => isOpen(sent) && sent.fate.state !== 'held')) flush();
  }, RETRY_MS);
}

/** As much of the panes as can change what becomes of a waiting reply. */
function outlookOf(replies: Replies, live: Live): string {
  const panes = replies.store.entries.filter(isWaiting).map(({ uid }) => live.panes.get(uid));
  return panes.map((pane) => pane && [pane.prompt_id, pane.turn_id, isFree(pane)]).join();
}
