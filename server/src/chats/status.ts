import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import { labelOf, type PaneState, STATE_WORDS, stateOf } from '@beckon/shared/ui/pane-words';
import { line } from './words.ts';

const MAX_ROWS = 15;
const MAX_ROW_LENGTH = 120;
const IN_ORDER: readonly PaneState[] = ['waiting', 'maybe', 'error', 'done', 'running', 'detached', 'idle'];

/** What `/status` says. A row starts with the name that `name: text` takes. */
export function describeStatus(
  panes: readonly Pane[],
  tasks: readonly Task[],
  hasConductor: boolean,
): string {
  const groups = IN_ORDER.map((state) => {
    // Shells and servers are no news while they merely run.
    const isForAgents = state === 'running' || state === 'idle';
    const isListed = (pane: Pane) => stateOf(pane) === state && (!isForAgents || pane.agent !== null);
    return group(STATE_WORDS[state], panes.filter(isListed).map(paneRow));
  });
  const open = tasks.filter(({ status }) => status !== 'done');
  const rows = open.map(
    ({ id, status, ready, title }) => `${id} (${ready ? 'ready for you' : status}): ${title}`,
  );
  const text =
    [...groups, group('Tasks', rows)].filter(Boolean).join('\n\n') ||
    'Nothing waits, and no agent is at work.';
  return hasConductor ? `${text}\n\nThe conductor is running.` : text;
}

function paneRow(pane: Pane): string {
  const words = pane.secret ? 'a secret, to be given in Beckon' : pane.prompt || pane.summary;
  return `${labelOf(pane)} (${pane.pane_id})${words && `: ${words}`}`;
}

function group(heading: string, rows: readonly string[]): string {
  if (rows.length === 0) return '';
  const listed = rows.slice(0, MAX_ROWS).map((row) => `• ${line(row, MAX_ROW_LENGTH)}`);
  const more = rows.length > MAX_ROWS ? [`and ${rows.length - MAX_ROWS} more`] : [];
  return [`${heading} (${rows.length})`, ...listed, ...more].join('\n');
}
