import type { ReplyOutcome } from '@beckon/shared/protocol/input';
import type { Sender } from '../../core.ts';
import { RelayError } from '../../relay-error.ts';
import { cut } from '../../tasks/wording.ts';
import { redactText } from '../../terminal/redact.ts';
import type { Podium } from '../podium.ts';
import type { NewEntry } from '../store.ts';

const MAX_TEXT_LENGTH = 2000;

const UNSURE = {
  delivered: 'It was typed, but the pane showed no effect.',
  incomplete: 'It was stopped midway.',
  unknown: 'The relay stopped in the middle of it. Look at what came of it.',
};

export interface Act extends Pick<NewEntry, 'kind' | 'links' | 'proposal'> {
  /** Its id in the ledger. A second act with it is not carried out, and gets what the first got. */
  readonly key: string;
  /** As an order, so that it reads right whatever came of it. */
  readonly what: string;
  readonly why: string;
  /** Why it may not. The act is still handed to the ledger, which records the refusal. */
  readonly denied: string | undefined;
}

export type Outcome = Pick<NewEntry, 'state'> & Partial<Pick<NewEntry, 'links' | 'reason' | 'proposal'>>;
type Run = (sender: Sender) => Promise<Outcome>;

/** Carries an act out in the conductor's name, and logs what came of it. */
export async function logged(podium: Podium, act: Act, run: Run): Promise<object> {
  const { store } = podium;
  const { key, kind, links, what, why, denied } = act;
  const entry = { kind, links, text: redactText(cut(what, MAX_TEXT_LENGTH)), why: redactText(why) };
  const stored = store.withKey(key) ?? store.add({ ...entry, ...(await attempt(podium, act, run)) }, key);
  const { state, reason = '' } = stored;
  if (state === 'refused') throw new RelayError(denied ? 'not_allowed' : 'wrong_state', reason);
  const tasks = kind === 'action' ? undefined : stored.links.map(({ task }) => task);
  return { result: state === 'done' ? 'Done.' : reason, tasks };
}

export function outcomeOf({ state }: ReplyOutcome): Outcome {
  return state === 'confirmed' ? { state: 'done' } : { state: 'unsure', reason: UNSURE[state] };
}

async function attempt({ core }: Podium, { key, denied, proposal }: Act, run: Run): Promise<Outcome> {
  // The relay may have died between the ledger and the log.
  const begun = await core.replies.outcome(key).catch(() => undefined);
  if (begun) return outcomeOf(begun);
  try {
    return await run({ device: 'conductor', mayWrite: !denied, denied });
  } catch (error) {
    if (!(error instanceof RelayError)) throw error;
    return { state: 'refused', reason: error.message, proposal: denied ? proposal : undefined };
  }
}
