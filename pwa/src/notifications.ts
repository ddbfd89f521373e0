// A page's part in notifications. It is loaded after the start, and sets itself going.
import type { RelayClient } from '@beckon/shared/client/relay-client';
import { countQuestions, openSubjects } from '@beckon/shared/notify/subject';
import { explainStaleTaps } from './components/stale-tap.ts';
import { access, live } from './data/index.ts';
import { followExtension } from './data/neighbour.ts';
import { reportPresence } from './data/presence.ts';
import { push } from './data/push.ts';
import { closeShown, isOver, type OpenRequest, type Shown, showBadge } from './data/push-shown.ts';
import { registration } from './data/service-worker.ts';

reportPresence();
explainStaleTaps();
followExtension();
followTaps();
followPairing();
followOpenSubjects();

function followTaps(): void {
  navigator.serviceWorker?.addEventListener('message', ({ data }: MessageEvent<OpenRequest | null>) => {
    if (data?.type === 'OPEN_NOTIFICATION') location.hash = data.hash;
  });
}

function followPairing(): void {
  let sentWith: RelayClient | undefined;
  let wasPaired = access.paired;
  const resend = (): void => {
    if (live.link !== 'live' || sentWith === access.client) return;
    sentWith = access.client;
    // The next link tries again.
    push.resend().catch(() => {});
  };
  live.subscribe(() => {
    if (live.link !== 'live') sentWith = undefined;
    resend();
  });
  resend();

  access.subscribe(() => {
    if (wasPaired && !access.paired)
      Promise.all([push.leave(), showBadge(0), close(() => true)]).catch(() => {});
    wasPaired = access.paired;
  });
}

/** Keeps the badge right, and clears the notifications of what no longer waits. */
function followOpenSubjects(): void {
  let known: string | undefined;
  const follow = (): void => {
    const open = live.link === 'live' ? openSubjects(live.panes.values()) : undefined;
    const before = known;
    known = open?.join();
    if (!open || known === before) return;
    void showBadge(countQuestions(live.panes.values()));
    // One that came after the relay was last heard may be ahead of this page.
    const heardAt = live.heardAt ?? 0;
    close((shown) => shown.shownAt <= heardAt && isOver(shown, open)).catch(() => {});
  };
  live.subscribe(follow);
  follow();
}

async function close(isChosen: (shown: Shown) => boolean): Promise<void> {
  const worker = await registration;
  if (worker) await closeShown(worker, isChosen);
}
