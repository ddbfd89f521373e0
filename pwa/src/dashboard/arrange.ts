import type { Pane } from '@beckon/shared/protocol/pane';
import {
  nameOf,
  type PaneState,
  projectOf,
  STATE_WORDS,
  sourceTitle,
  stateOf,
} from '@beckon/shared/ui/pane-words';
import { inboxOf } from '@beckon/shared/ui/state/inbox';
import { FACETS, type Facet, type Filters } from '../data/dashboard-choices.ts';

export const FACET_NAMES: Record<Facet, string> = {
  host: 'Host',
  project: 'Project',
  agent: 'Agent',
  status: 'Status',
};

const MOST_PRESSING_FIRST: PaneState[] = [
  'waiting',
  'maybe',
  'done',
  'error',
  'detached',
  'away',
  'running',
  'idle',
  'closed',
];
const STATUS_ORDER = MOST_PRESSING_FIRST.map((state) => STATE_WORDS[state]);
const { compare } = new Intl.Collator(undefined, { numeric: true });

export interface Wishes {
  readonly filters: Filters;
  readonly search: string;
  readonly groupBy: Facet | '';
  isPinned(uid: string): boolean;
  wavedScreenOf(uid: string): string | undefined;
}

export interface Group {
  /** Unlike a title, it cannot be the same for a project and for "Pinned". */
  readonly key: string;
  readonly title: string;
  readonly panes: readonly Pane[];
}

export interface Arrangement {
  readonly groups: readonly Group[];
  /** The open panes that the filter leaves out. */
  readonly hidden: number;
  /** The panes that it would leave out, if they were not asking. */
  readonly spared: number;
}

/** Questions, whatever the filter says; then pinned panes; then the rest by name, so that a tile stays put as its agent works. */
export function arrange(all: readonly Pane[], wishes: Wishes): Arrangement {
  const { questions, possibly } = inboxOf(all, wishes.wavedScreenOf);
  const asking = new Set([...questions, ...possibly]);
  const isPinned = (pane: Pane) => wishes.isPinned(pane.uid);
  const isWanted = (pane: Pane) => matches(pane, wishes);
  const showsClosed = wishes.filters.status === STATE_WORDS.closed;
  const others = all.filter(
    (pane) => !asking.has(pane) && (stateOf(pane) !== 'closed' || showsClosed || isPinned(pane)),
  );
  const shown = others.filter(isWanted).sort(byName);
  const groups = [
    { key: 'questions', title: 'Questions', panes: questions },
    { key: 'possibly', title: STATE_WORDS.maybe, panes: possibly },
    { key: 'pinned', title: 'Pinned', panes: shown.filter(isPinned) },
    ...groupsOf(
      shown.filter((pane) => !isPinned(pane)),
      wishes.groupBy,
    ),
  ];
  return {
    groups: groups.filter(({ panes }) => panes.length > 0),
    hidden: others.length - shown.length,
    spared: [...asking].filter((pane) => !isWanted(pane)).length,
  };
}

/** The values that these panes have, in the order of their groups. */
export function valuesOf(panes: readonly Pane[], facet: Facet): string[] {
  const values = new Set(panes.map((pane) => facetOf(pane, facet)));
  return facet === 'status' ? STATUS_ORDER.filter((word) => values.has(word)) : [...values].sort(compare);
}

function facetOf(pane: Pane, facet: Facet): string {
  switch (facet) {
    case 'host':
      return sourceTitle(pane.source);
    case 'project':
      return projectOf(pane);
    case 'agent':
      return pane.agent ?? 'No agent';
    case 'status':
      return STATE_WORDS[stateOf(pane)];
  }
}

export function matches(pane: Pane, { filters, search }: Pick<Wishes, 'filters' | 'search'>): boolean {
  if (FACETS.some((facet) => filters[facet] && filters[facet] !== facetOf(pane, facet))) return false;
  if (!search) return true;
  const names = [pane.name, pane.window, pane.title, pane.cwd, pane.branch, pane.command];
  const text = [...names, ...FACETS.map((facet) => facetOf(pane, facet))].join(' ').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function groupsOf(panes: readonly Pane[], facet: Facet | ''): Group[] {
  if (!facet) return [{ key: 'rest', title: 'Panes', panes }];
  return valuesOf(panes, facet).map((title) => ({
    key: `${facet}:${title}`,
    title,
    panes: panes.filter((pane) => facetOf(pane, facet) === title),
  }));
}

/** Agents before other programs, and muted panes last. A window's name follows its command, so its number counts instead. */
function byName(a: Pane, b: Pane): number {
  const rank = (pane: Pane) => (pane.muted ? 2 : 0) + (pane.agent === null ? 1 : 0);
  return (
    rank(a) - rank(b) ||
    compare(nameOf(a), nameOf(b)) ||
    a.window_index - b.window_index ||
    compare(a.pane_id, b.pane_id)
  );
}
