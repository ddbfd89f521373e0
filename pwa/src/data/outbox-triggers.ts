import type { Dispatcher } from '@beckon/shared/outbox/dispatcher';
import { isOpen } from '@beckon/shared/outbox/entry';
import { outlookOf } from '@beckon/shared/outbox/rules';
import type { Replies } from '@beckon/shared/ui/state/replies';
import type { Live } from './live.ts';

const RETRY_MS = 3000;

/** An open page sends the outbox itself, whatever the service worker does. */
export function keepSending(replies: Replies<Dispatcher>, live: Live, isPaired: () => boolean): void {
  const { courier } = replies.dispatcher;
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
    outlook = outlookOf(replies.store.entries, live.panes);
    if (linkChanged || outlook !== before) flush();
  });
  document.addEventListener('visibilitychange', () => document.hidden || flush());
  setInterval(() => {
    // One that is held changes only with its pane, or by the person's hand.
    if (replies.all().some((sent) => isOpen(sent) && sent.fate.state !== 'held')) flush();
  }, RETRY_MS);
}
