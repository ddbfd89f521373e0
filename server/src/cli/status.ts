import type { Pane, SourceStatus } from '@beckon/shared/protocol/pane';
import { sizeInWords } from '@beckon/shared/protocol/size';
import { age, printable, printJson, warn } from './output.ts';
import { callRelay } from './relay-client.ts';

/** tmux shows the previous count for as long as this runs. */
const SHORT_TIMEOUT_MS = 2000;

/** In the order of the app's inbox. */
const STATES = ['waiting', 'possibly waiting', 'your turn', 'error', 'running', 'idle', 'detached', 'exited'];

export async function status({ json, short }: { json?: boolean; short?: boolean }): Promise<void> {
  if (short) return printCount();
  const panes = await callRelay<Pane[]>('panes');
  for (const { name, state, message } of await callRelay<SourceStatus[]>('sources')) {
    if (state === 'failing') warn(`Cannot watch the tmux server "${name}": ${message}`);
    if (state === 'unreachable')
      warn(`"${name}" is out of reach, so its questions may be missing: ${message}`);
  }
  if (json) return printJson(panes);
  if (panes.length === 0) return console.log('No panes. Beckon shows them once tmux has some.');

  const { printTable } = await import('./table.ts');
  printTable([
    ['PANE', 'WHERE', 'PROGRAM', 'STATUS', 'FOR', 'MEMORY', 'WHAT'],
    ...panes.sort(byUrgency).map(rowOf),
  ]);
  for (const { pane_id, memory_alert } of panes) {
    if (memory_alert)
      console.log(printable(`Memory alert in ${pane_id}, ${age(memory_alert.at)} ago: ${memory_alert.text}`));
  }
}

/** It prints no name, so nothing in it can be taken for one of tmux's formats. */
async function printCount(): Promise<void> {
  const panes = await callRelay<Pane[]>('panes', { timeoutMs: SHORT_TIMEOUT_MS }).catch(() => []);
  const count = panes.filter((pane) => pane.status === 'waiting_input').length;
  if (count > 0) console.log(`${count} waiting`);
}

function stateOf({ status, detail }: Pane): string {
  if (status === 'waiting_input') return 'waiting';
  if (detail === 'possibly_waiting') return 'possibly waiting';
  return detail === 'complete' ? 'your turn' : status;
}

function byUrgency(one: Pane, other: Pane): number {
  return (
    STATES.indexOf(stateOf(one)) - STATES.indexOf(stateOf(other)) || one.since.localeCompare(other.since)
  );
}

function rowOf(pane: Pane): string[] {
  const where = pane.name ?? `${pane.session}:${pane.window}`;
  const what = pane.prompt || pane.summary;
  const memory = pane.memory_bytes === undefined ? '-' : sizeInWords(pane.memory_bytes);
  return [pane.pane_id, where, pane.agent ?? pane.command, stateOf(pane), age(pane.since), memory, what];
}
