import type { OutboxEntry } from '@beckon/shared/outbox/entry';
import type { Fate } from '@beckon/shared/ui/fate';
import { abilities, live, replies } from '../data/index.ts';

/** A reply's fate, with what a queued one is waiting for on this device. */
export function fateOf({ id, fate, tried, terms }: OutboxEntry): Fate {
  if (fate.state !== 'queued') return fate;
  const isSaved = replies.store.isSaved(id);
  const link = live.link === 'login' ? 'once you have signed in again' : 'when the link is back';
  const when = `It goes ${link}${terms?.whenFree ? ' and the agent is free' : ''}.`;
  const needsApp = !abilities.sendsWhenClosed || terms?.whenFree;
  const sentences = [
    tried && 'It may have arrived, and is never typed twice.',
    fate.reason ?? when,
    isSaved
      ? needsApp && 'Beckon must be open to send it.'
      : 'This browser could not store it: keep this page open.',
  ];
  return { ...fate, reason: sentences.filter(Boolean).join(' ') };
}
