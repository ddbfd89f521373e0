import type { Sender } from '../../core.ts';
import { RelayError } from '../../relay-error.ts';
import { cut } from '../../tasks/wording.ts';
import { redactText } from '../../terminal/redact.ts';
import type { Podium } from '../podium.ts';
import type { NewEntry } from '../store.ts';

const MAX_TEXT_LENGTH = 2000;

export interface Act extends Pick<NewEntry, 'kind' | 'links' | 'proposal'> {
  /** A second act with it is not carried out, and gets what the first got. */
  readonly key: string;
  /** As an order, so that it reads right whatever came of it. */
  readonly what: string;
  readonly why: string;
  /** Why it may not. The act is still handed to the ledger, which records the refusal. */
  readonly denied: string | undefined;
}

type Outcome = Partial<Pick<NewEntry, 'state' | 'links' | 'reason'>>;

/** Carries an act out in the conductor's name, and logs what came of it. */
export async function logged(
  podium: Podium,
  act: Act,
  run: (sender: Sender) => Promise<Outcome>,
): Promise<object> {
  const { store } = podium;
  const { key, kind, links, proposal, what, why, denied } = act;
  const text = redactText(`${cut(what, MAX_TEXT_LENGTH)}\n${why}`);
  const attempt = async (): Promise<NewEntry> => {
    try {
      return {
        kind,
        links,
        text,
        state: 'done',
        ...(await run({ device: 'conductor', mayWrite: !denied, denied })),
      };
    } catch (error) {
      if (!(error instanceof RelayError)) throw error;
      return {
        kind,
        links,
        text,
        state: 'refused',
        reason: error.message,
        proposal: denied ? proposal : undefined,
      };
    }
  };
  const entry = store.withKey(key) ?? store.add(await attempt(), key);
  if (entry.state === 'refused')
    throw new RelayError(denied ? 'not_allowed' : 'wrong_state', entry.reason ?? '');
  const tasks = entry.kind === 'action' ? undefined : entry.links.map(({ task }) => task);
  return { result: entry.state === 'done' ? 'Done.' : entry.reason, tasks };
}
