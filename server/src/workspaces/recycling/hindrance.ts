import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';

/** Why a restart now would cut something off, in words. It depends on nothing but what it is given. */
export function hindranceOf(
  panes: readonly Pane[],
  tasks: readonly Task[],
  quietMs: number,
): string | undefined {
  return [...panes.map((pane) => ofPane(pane, quietMs)), ...tasks.map(ofTask)].find(Boolean);
}

export function nameOf({ agent, command, name, session }: Pane): string {
  return `${agent ?? command} in ${name ?? session}`;
}

export function hasUnseenTurn({ status, detail }: Pane): boolean {
  return detail === 'complete' || status === 'error';
}

function ofPane(pane: Pane, quietMs: number): string | undefined {
  const who = nameOf(pane);
  if (pane.status === 'detached') return `${who} is out of reach.`;
  if (pane.status === 'waiting_input' || pane.detail === 'possibly_waiting')
    return `${who} waits for an answer.`;
  if (pane.status === 'running') return `${who} is at work.`;
  if (pane.draft) return `${who} has a message that is not sent yet.`;
  if (pane.usage_limit) return `${who} waits for its usage limit to end.`;
  // Its last words may be a question, and their card would go with the pane.
  if (hasUnseenTurn(pane)) return `${who} has ended a turn that you have not seen.`;
  return Date.now() - Date.parse(pane.since) < quietMs ? `${who} was in use a moment ago.` : undefined;
}

function ofTask({ id, status, tests, approval, ready, waits_for }: Task): string | undefined {
  if (approval) return `${id} is being approved.`;
  if (tests?.state === 'running') return `The tests of ${id} are running.`;
  const isAtWork = (status === 'running' || status === 'planning') && !ready && waits_for !== 'reply';
  return isAtWork ? `${id} is at work.` : undefined;
}
