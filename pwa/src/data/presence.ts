import { access, live } from './index.ts';

/** The relay believes a report for 25 seconds. */
const REPORT_EVERY_MS = 10_000;
/** A tab keeps the focus when its owner walks away, and must not keep the phone silent. */
const UNTOUCHED_MS = 60_000;

/** Tells the relay while this page is in use, so that no phone buzzes for what the owner is looking at. */
export function reportPresence(): void {
  const page = Math.random().toString(36).slice(2);
  let touchedAt = Date.now();
  let wasActive = false;

  const report = ({ renews = false, isLeaving = false } = {}): void => {
    const isLookedAt = !isLeaving && !document.hidden && document.hasFocus();
    // A page without its link shows no new question.
    const active = isLookedAt && live.link === 'live' && Date.now() - touchedAt < UNTOUCHED_MS;
    const isNews = active !== wasActive || (active && renews);
    wasActive = active;
    if (isNews && access.paired) access.client.reportPresence({ page, active }).catch(() => {});
  };
  const touch = (): void => {
    touchedAt = Date.now();
    report();
  };

  for (const name of ['pointerdown', 'pointermove', 'keydown', 'wheel', 'visibilitychange']) {
    addEventListener(name, touch, { capture: true, passive: true });
  }
  addEventListener('focus', touch);
  addEventListener('blur', () => report());
  addEventListener('pagehide', () => report({ isLeaving: true }));
  live.subscribe(() => report());
  setInterval(() => report({ renews: true }), REPORT_EVERY_MS);
  report();
}
