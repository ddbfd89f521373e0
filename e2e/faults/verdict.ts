import type { Asked } from './agents.ts';
import type { Sent } from './device.ts';
import { DESK_KEY } from './questions.ts';

export interface Evidence {
  readonly asked: readonly Asked[];
  readonly sent: readonly Sent[];
  readonly strays: readonly string[];
}

export type Breaches = Record<string, string[]>;

/** Holds what the agents read against what the devices were told. Each list must be empty. */
export function judge({ asked, sent, strays }: Evidence): Breaches {
  const wrong = [...strays];
  const twice: string[] = [];
  const unfounded: string[] = [];
  const repliesTo = new Map<Asked, Sent[]>(asked.map((one) => [one, []]));
  for (const reply of sent) repliesTo.get(reply.asked)?.push(reply);

  for (const [one, replies] of repliesTo) {
    const { question, read, before } = one;
    const told = (...states: string[]) =>
      replies.filter(({ outcomes }) => outcomes.some((outcome) => states.includes(outcome))).length;
    const story = `${tell(one, replies)}; before it, ${before && tell(before, repliesTo.get(before) ?? [])}`;
    const hasArrived = read === question.keys && told('confirmed', 'delivered', 'incomplete', 'unknown') > 0;
    if (read !== undefined && read !== DESK_KEY && !hasArrived)
      (read === before?.read ? twice : wrong).push(story);
    if (told('confirmed', 'delivered') > 1) twice.push(story);
    if (told('confirmed') > 0 && !hasArrived) unfounded.push(story);
  }
  return {
    'answers to the wrong question': wrong,
    'answers typed twice': twice,
    'answers confirmed that did not arrive': unfounded,
    'replies with no outcome, or two': sent.filter(isUnsettled).map((reply) => tell(reply.asked, [reply])),
  };
}

/** A refusal is for good, and a reply that was typed is never refused later. */
function isUnsettled({ outcomes }: Sent): boolean {
  if (outcomes.some((outcome) => outcome.startsWith('failed'))) return true;
  return outcomes.some((outcome) => outcome.startsWith('refused')) && new Set(outcomes).size > 1;
}

export function tell({ question, read }: Asked, replies: readonly Sent[]): string {
  const { id, kind, isRepeat, inPlace, keys } = question;
  const traits = [kind, isRepeat && 'repeated', inPlace && 'in place'].filter(Boolean).join(', ');
  const outcomes = replies.map((reply) => [...new Set(reply.outcomes)].join(' > ')).join(' | ');
  return `${id} (${traits}) wanted "${keys}" and read ${JSON.stringify(read) ?? 'nothing'} [${outcomes}]`;
}
