import { isWaiting } from '@beckon/shared/outbox/entry';
import type { Pane } from '@beckon/shared/protocol/pane';
import { isAgentAtHand } from '@beckon/shared/ui/pane-words';
import { inboxOf } from '@beckon/shared/ui/state/inbox';
import { isDown } from '../common/relay-view.ts';
import type { Source } from './model.ts';

/** In the order of the list. */
export const SECTIONS = {
  question: 'Questions',
  possibly: 'Possibly waiting',
  turn: 'Your turn',
  error: 'Errors',
  detached: 'Detached',
  draft: 'Drafts',
} as const;

export interface Item {
  readonly kind: keyof typeof SECTIONS;
  /** Changes with each asking, so that a selection never passes to the next question. */
  readonly key: string;
  readonly source: Source;
  readonly pane: Pane;
  /** An answer from here waits in the outbox. */
  readonly isQueued: boolean;
}

/** Everything that wants the person, across all relays, the most pressing first. */
export function itemsOf(sources: readonly Source[]): Item[] {
  const order = Object.keys(SECTIONS);
  // Within a kind, what is known to stand comes before what stood when its relay was last heard.
  const rank = ({ kind, source }: Item) => order.indexOf(kind) * 2 + Number(isDown(source.view));
  return sources
    .flatMap(itemsIn)
    .sort((a, b) => rank(a) - rank(b) || a.pane.since.localeCompare(b.pane.since));
}

function itemsIn(source: Source): Item[] {
  const { questions, possibly, yourTurn, errors, detached } = inboxOf(source.panes.values(), () => undefined);
  const listed = new Set([...questions, ...possibly, ...yourTurn, ...errors, ...detached]);
  // A half-written message keeps its pane in sight, whatever became of the turn.
  const drafted = [...source.panes.values()].filter(
    (pane) => !listed.has(pane) && isAgentAtHand(pane) && source.drafts.message(pane.uid),
  );
  const sections = { question: questions, possibly, turn: yourTurn, error: errors, detached, draft: drafted };
  return Object.entries(sections).flatMap(([kind, panes]) =>
    panes.map((pane) => {
      const key = [source.view.id, pane.uid, pane.prompt_id].join(' ');
      const answer = pane.prompt_id ? source.replies.latestAnswer(pane) : undefined;
      return {
        kind: kind as Item['kind'],
        key,
        source,
        pane,
        isQueued: answer !== undefined && isWaiting(answer),
      };
    }),
  );
}
