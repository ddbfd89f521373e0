import type { Pane } from '../src/protocol/pane.ts';

export type PaneState = 'waiting' | 'maybe' | 'done' | 'error' | 'running' | 'idle' | 'closed' | 'detached';

export const STATE_WORDS: Record<PaneState, string> = {
  waiting: 'Waiting',
  maybe: 'Possibly waiting',
  done: 'Your turn',
  error: 'Error',
  running: 'Working',
  idle: 'Idle',
  closed: 'Closed',
  detached: 'Out of reach',
};

/** Status and detail, as the one state that a person cares about. */
export function stateOf({ status, detail }: Pane): PaneState {
  if (status === 'waiting_input') return 'waiting';
  if (status === 'exited') return 'closed';
  if (status === 'error' || status === 'detached') return status;
  if (detail === 'possibly_waiting') return 'maybe';
  return detail === 'complete' ? 'done' : status;
}

export function folderOf({ cwd }: Pane): string {
  return cwd.split('/').findLast(Boolean) ?? cwd;
}

/** tmux numbers a session that was given no name, and the folder says more. */
function projectOf(pane: Pane): string {
  return (/^\d+$/.test(pane.session) && folderOf(pane)) || pane.session;
}

export function nameOf(pane: Pane): string {
  return pane.name ?? projectOf(pane);
}

export function programOf(pane: Pane): string {
  return pane.agent ?? pane.command;
}

/** What tells apart several agents in one repository. */
export function placeOf(pane: Pane): string {
  const source = pane.source === 'local' ? null : pane.source;
  const numbered = projectOf(pane) === pane.session ? null : `tmux ${pane.session}:${pane.window_index}`;
  const parts = [source, folderOf(pane), pane.window, pane.branch, numbered];
  const known = [nameOf(pane), programOf(pane)];
  return [...new Set(parts)].filter((part) => part && !known.includes(part)).join(' · ');
}

/** An agent's own name for its session. An ordinary program's title is mostly the host's name. */
export function titleOf(pane: Pane): string {
  return pane.agent === null ? '' : pane.title;
}

/** Names a pane where there is room for one short line. */
export function labelOf(pane: Pane): string {
  if (pane.name !== null) return pane.name;
  const project = projectOf(pane);
  return pane.window === project ? project : `${project} · ${pane.window}`;
}

/** Shows the characters that would reorder or hide part of what is being approved. */
export function revealHidden(text: string): string {
  return text.replace(/[\u200b\u202a-\u202e\u2066-\u2069]/g, (hidden) => {
    return `<U+${hidden.charCodeAt(0).toString(16).toUpperCase()}>`;
  });
}
