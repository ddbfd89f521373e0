import { isRefused } from '@beckon/shared/client/errors';
import type { AuditEntry } from '@beckon/shared/protocol/input';
import type { Pane } from '@beckon/shared/protocol/pane';
import { clockTime } from '@beckon/shared/ui/times';
import { access, live, relay } from '../data/index.ts';
import { paneHref, router } from '../router.ts';
import { ask, type DialogRequest } from './bk-dialog.ts';

/** A notification's address names its question. If that has closed, this says who answered what. */
export function explainStaleTaps(): void {
  let isChecking = false;
  const check = async (): Promise<void> => {
    const { route } = router;
    const promptId = route.view === 'pane' && route.params.get('asked');
    if (!promptId || isChecking || !access.paired) return;
    isChecking = true;
    // Out of reach, it is tried again when the link changes.
    const found = await lookUp(route.id, promptId).catch(() => undefined);
    isChecking = false;
    if (router.route !== route) return check();
    if (!found) return;
    router.replace(found.pane ? paneHref(route.id) : '#/');
    if (found.pane?.prompt_id !== promptId) await ask(whatBecameOf(found));
  };
  router.subscribe(check);
  live.subscribe(check);
  void check();
}

interface Found {
  readonly pane: Pane | undefined;
  readonly answer: AuditEntry | undefined;
}

/** Asks the relay, because a page that has just woken may know less than the notification did. */
async function lookUp(uid: string, promptId: string): Promise<Found> {
  const pane = await relay.pane(uid).catch((error: unknown) => {
    if (isRefused(error, 'not_found')) return undefined;
    throw error;
  });
  const replies = await relay.audit({ prompt_id: promptId, action: 'answer' });
  return { pane, answer: replies.find(({ state }) => state !== 'refused') };
}

function whatBecameOf({ pane, answer }: Found): DialogRequest {
  const next = pane?.prompt_id ? ' The pane now asks another question.' : '';
  const common = { action: 'OK', onlyTells: true };
  if (!answer) {
    const causes = 'It was answered at the desk, or the program moved on.';
    const body = pane?.status === 'detached' ? 'Its pane is out of reach.' : causes + next;
    return { ...common, title: 'That question is no longer open', body };
  }
  const { device, value, at, state, prompt, context } = answer;
  const who = device === access.session?.device?.name ? 'This device' : `“${device}”`;
  const what = value === null ? '' : ` “${value}”`;
  const doubt = state === 'incomplete' || state === 'unknown' ? ' It may not have been typed in full.' : '';
  const body = `${who} answered${what} at ${clockTime(at)}.${doubt}${next}`;
  return { ...common, title: 'Already answered', body, code: [prompt, context].filter(Boolean).join('\n') };
}
