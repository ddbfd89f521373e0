import type { Pane } from '@beckon/shared/protocol/pane';
import { inboxOf } from '@beckon/shared/ui/state/inbox';
import type { Source } from './model.ts';

/** In the order of the list. */
export const SECTIONS = {
  question: 'Questions',
  possibly: 'Possibly waiting',
  turn: 'Your turn',
  error: 'Errors',
  draft: 'Drafts',
} as const;

export interface Item {
  readonly kind: keyof typeof SECTIONS;
  /** Changes with each asking, so that a selection never passes to the next question. */
  readonly key: string;
  readonly source: Source;
  readonly pane: Pane;
}

/** Everything that wants the person, across all relays, the most pressing first. */
export function itemsOf(sources: readonly Source[]): Item[] {
  const order = Object.keys(SECTIONS);
  return sources
    .flatMap(itemsIn)
    .sort(
      (a, b) => order.indexOf(a.kind) - order.indexOf(b.kind) || a.pane.since.localeCompare(b.pane.since),
    );
}

function itemsIn(source: Source): Item[] {
  const { questions, possibly, yourTurn, errors } = inboxOf(source.panes.values(), () => undefined);
  const listed = new Set([...questions, ...possibly, ...yourTurn, ...errors]);
  // A half-written message keeps its pane in sight, whatever became of the turn.
  const drafted = [...source.panes.values()].filter(
    (pane) => !listed.has(pane) && pane.agent && pane.status !== 'exited' && source.drafts.message(pane.uid),
  );
  const sections = { question: questions, possibly, turn: yourTurn, error: errors, draft: drafted };
  return Object.entries(sections).flatMap(([kind, panes]) =>
    panes.map((pane) => {
      const key = [source.view.id, pane.uid, pane.prompt_id].join(' ');
      return { kind: kind as Item['kind'], key, source, pane };
    }),
  );
}
